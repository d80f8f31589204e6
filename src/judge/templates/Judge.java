import java.io.File;
import java.lang.reflect.Method;

/** Runs the method in whichever class has it. Without a game it only finds it. */
class Judge {
    public static void main(String[] game) throws Exception {
        for (String file : new File(System.getProperty("java.class.path")).list()) {
            if (!file.endsWith(".class")) continue;
            Class<?> owner = Class.forName(file.replace(".class", ""), false, Judge.class.getClassLoader());
            for (Method method : owner.getDeclaredMethods()) {
                if (!method.getName().equals("$FUNCTION") || method.getParameterCount() != 2) continue;
                if (game.length == 0) return;
                var constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                method.setAccessible(true);
                Object wins = method.invoke(constructor.newInstance(), Integer.valueOf(game[0]), Integer.valueOf(game[1]));
                System.out.println("\n" + Boolean.TRUE.equals(wins));
                return;
            }
        }
        throw new NoSuchMethodException("$FUNCTION(int, int)");
    }
}

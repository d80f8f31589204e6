// In a package of its own, so that no file beside the solution can hide a class that it uses.
package harness;

import java.io.File;
import java.io.FileOutputStream;
import java.lang.reflect.*;
import java.util.*;

/** Runs a solution's method, or lists its methods. */
class Judge {
    static class Found {
        final Class<?> owner;
        final Method method;

        Found(Class<?> owner, Method method) {
            this.owner = owner;
            this.method = method;
        }
    }

    static final List<Class<?>> INTEGERS = List.of(int.class, long.class, Integer.class);

    public static void main(String[] words) throws Throwable {
        Map<String, Found> methods = methods();
        try (FileOutputStream results = new FileOutputStream(words[0], true)) {
            if (words.length == 2) {
                for (var entry : methods.entrySet()) {
                    if (!entry.getValue().method.getName().matches("(?i)" + words[1])) continue;
                    results.write((entry.getKey() + "\n").getBytes("UTF-8"));
                }
                return;
            }
            Found found = methods.get(words[1]);
            found.method.setAccessible(true);
            Class.forName(found.owner.getName());
            results.write('L');
            for (int at = 2; at < words.length; at += 2) {
                for (var stream : List.of(System.out, System.err)) stream.append('\u001e').flush();
                Object solution = Modifier.isStatic(found.method.getModifiers()) ? null : create(found.owner);
                Object wins = found.method.invoke(solution, Integer.valueOf(words[at]), Integer.valueOf(words[at + 1]));
                System.out.flush();
                boolean isFalse = wins instanceof Number ? ((Number) wins).doubleValue() == 0 : wins == null || wins.equals(false);
                results.write(isFalse ? '0' : '1');
            }
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** Every method that takes two integers. Of several overloads, it has the one that Java would call. */
    static Map<String, Found> methods() throws Exception {
        Map<String, Found> methods = new HashMap<>();
        for (Class<?> type : INTEGERS) {
            for (String file : new File(System.getProperty("java.class.path")).list()) {
                if (!file.endsWith(".class")) continue;
                Class<?> owner = Class.forName(file.replace(".class", ""), false, Judge.class.getClassLoader());
                for (Class<?> base = owner; base != null && !owner.isInterface(); base = base.getSuperclass()) {
                    for (Method method : base.getDeclaredMethods()) {
                        Class<?>[] types = method.getParameterTypes();
                        if (types.length != 2 || types[0] != type || !INTEGERS.contains(types[1])) continue;
                        String name = owner.getName().replace('$', '.') + "." + method.getName();
                        methods.putIfAbsent(name, new Found(owner, method));
                    }
                }
            }
        }
        return methods;
    }

    /** An inner class needs an object of the class around it. */
    static Object create(Class<?> type) throws Exception {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor = isInner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return isInner ? constructor.newInstance(create(type.getEnclosingClass())) : constructor.newInstance();
    }
}

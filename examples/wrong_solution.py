"""A solution that forgets that each number can be picked only once."""


def can_i_win(m: int, t: int) -> bool:
    return t == 0 or (t <= m * (m + 1) // 2 and t % (m + 1) != 0)

# Expected answers, in three of the shapes that `can-i-win check` reads.
cases:
  - {m: 10, t: 11, expected: false}
  - {maxChoosableInteger: 10, desiredTotal: 40, expected: false}
  - input: {m: 4, t: 6}
    output: true
examples: |
  Input: maxChoosableInteger = 10, desiredTotal = 0
  Output: true

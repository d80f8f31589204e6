// The usual solution, as a stand-in to race against: one memoised search for each (M, T).
// Usage: per_pair MAX_M    Prints "M: losing targets" for each M, using every core.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace {

enum class Known : std::uint8_t { Nothing, Loss, Win };

// Bit i of `available` stands for the number i + 1.
bool wins(Known* memo, std::uint32_t available, int gap) {
  if (static_cast<int>(std::bit_width(available)) >= gap) return true;
  if (memo[available] != Known::Nothing) return memo[available] == Known::Win;
  bool won = false;
  for (std::uint32_t untried = available; untried != 0 && !won; untried &= untried - 1) {
    const int bit = std::countr_zero(untried);
    won = !wins(memo, available ^ (1U << static_cast<unsigned>(bit)), gap - bit - 1);
  }
  memo[available] = won ? Known::Win : Known::Loss;
  return won;
}

}  // namespace

int main(int argc, char** argv) {
  const long max_m = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (max_m < 1 || max_m > 30) {
    std::cerr << "usage: per_pair MAX_M, from 1 to 30\n";
    return 2;
  }
  for (int m = 1; m <= max_m; m++) {
    const int sum = m * (m + 1) / 2;
    const std::uint32_t pool = (1U << static_cast<unsigned>(m)) - 1;
    std::vector<char> won(sum + 1);
#pragma omp parallel for schedule(dynamic)
    for (int t = 1; t <= sum; t++) {
      std::vector<Known> memo(std::size_t{pool} + 1);
      won[t] = static_cast<char>(wins(memo.data(), pool, t));
    }
    std::cout << m << ':';
    for (int t = 1; t <= sum; t++) {
      if (won[t] == 0) std::cout << ' ' << t;
    }
    std::cout << '\n';
  }
}

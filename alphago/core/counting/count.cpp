#include "counting/count.hpp"

#include <cmath>
#include <functional>

#include "counting/benson.hpp"
#include "counting/dame.hpp"
#include "counting/life_and_death.hpp"
#include "counting/regions.hpp"

namespace alphago {
namespace {

constexpr float kClaimed = 0.5F;  // The ownership that keeps a point behind an open border.
constexpr float kUnsettled = 0.1F;
constexpr float kSure = 0.6F;
constexpr int kFewStones = 3;   // So many may be given up, and their points taken back.
constexpr int kLargestEye = 6;  // Of a group in seki.
constexpr int kMostDame = 6;    // For each line of the board. With more, the game is far from over.

float held(const Board& board, Point chain, const Grid<float>& ownership) {
  float sum = 0;
  board.each_stone(chain, [&](Point stone) { sum += ownership[stone]; });
  return sum * static_cast<float>(sign(board.at(chain))) / static_cast<float>(board.stones(chain));
}

Grid<bool> living(const Board& board, const Grid<float>& ownership) {
  Grid<bool> lives{};
  for (const Point chain : chains_of(board)) {
    const bool is_held = held(board, chain, ownership) >= 0;
    board.each_stone(chain, [&](Point stone) { lives[stone] = is_held; });
  }
  return lives;
}

Board without(const Board& board, const Grid<Status>& status) {
  Board cleared(board.size());
  board.each_point([&](Point point) {
    const bool is_dead = status[point] == Status::kDead;
    if (is_stone(board.at(point)) && !is_dead) cleared.play(point, board.at(point));
  });
  return cleared;
}

// The chains beside a shared liberty, and those that are joined to them through their eyes.
// Returns the stones and the eyes.
Grid<bool> in_seki(const Board& cleared, const Grid<bool>& is_shared) {
  Grid<int> room{};
  Grid<bool> seen{};
  cleared.each_point([&](Point point) {
    if (seen[point] || cleared.at(point) != kEmpty) return;
    const Points region =
        region_at(cleared, point, seen, [&](Point p) { return cleared.at(p) == kEmpty; });
    for (const Point each : region) room[each] = region.size();
  });
  const auto owners = cleared.owners();
  const auto has_territory = [&](Point stone) {
    Grid<bool> met{};
    if (!is_stone(cleared.at(stone))) return false;
    const Points group =
        region_at(cleared, stone, met, [&](Point p) { return owners[p] == owners[stone]; });
    return std::ranges::any_of(group, [&](Point p) { return room[p] > kLargestEye; });
  };
  Grid<bool> seki{};
  cleared.each_point([&](Point point) {
    if (seki[point] || !is_stone(cleared.at(point))) return;
    if (!is_beside(point, [&](Point p) { return is_shared[p] && !is_beside(p, has_territory); }))
      return;
    region_at(cleared, point, seki,
              [&](Point p) { return owners[p] == owners[point] && room[p] <= kLargestEye; });
  });
  return seki;
}

// The points of the least sure group that has no room, no two points for eyes and no seki. Playouts
// often let such a group live, by a lucky cut in the wall around it.
Points eyeless_group(const Board& board, const Count& count, const Grid<float>& ownership,
                     const Grid<bool>& is_known) {
  Points weakest;
  float least = kSure;
  Grid<bool> seen{};
  for (const Point chain : chains_of(board)) {
    if (seen[chain] || count.status[chain] != Status::kAlive) continue;
    const int side = sign(board.at(chain));
    const Points group = region_at(board, chain, seen, [&](Point p) {
      return count.sealed[p] == side || count.owners[p] == 0;
    });
    int eyes = 0, stones = 0, room = 0;
    float sum = 0;
    for (const Point point : group) {
      seen[point] = count.owners[point] != 0;
      eyes += is_known[point] || count.status[point] == Status::kSeki
                  ? 2
                  : count.territory[point] == side;
      room += board.at(point) == kEmpty && static_cast<float>(side) * ownership[point] > -kClaimed;
      if (board.at(point) != board.at(chain)) continue;
      sum += static_cast<float>(side) * ownership[point];
      ++stones;
    }
    if (eyes >= 2 || room > stones || sum >= least * static_cast<float>(stones)) continue;
    least = sum / static_cast<float>(stones);
    weakest = group;
  }
  return weakest;
}

// Whether it and a living neighbour are both in atari.
bool wins_the_race_by_moving(const Board& board, Point chain, const Grid<bool>& lives) {
  const auto is_in_atari = [&](Point rival) { return lives[rival] && board.liberties(rival) == 1; };
  return board.stones(chain) > kFewStones && board.liberties(chain) == 1 &&
         std::ranges::any_of(around(board, chain, opponent(board.at(chain))), is_in_atari);
}

// An estimate of ownership, which what is certain corrects.
class Verdicts {
 public:
  Verdicts(const Board& board, const Grid<float>& estimate, int nodes)
      : board_(board), ownership_(estimate), nodes_(nodes) {}

  const Grid<float>& ownership() const { return ownership_; }

  void keep_the_pass_alive() {
    Points all;
    board_.each_point([&](Point point) { all.push(static_cast<std::int16_t>(point)); });
    for (const Colour colour : {kBlack, kWhite}) {
      const auto alive = pass_alive(board_, colour, all);
      for (const Point point : all) {
        if (alive[point]) give(point, colour);
      }
    }
  }

  void read(Point chain) {
    const auto lives = living(board_, ownership_);
    if (is_known_[chain] || (lives[chain] && board_.stones(chain) <= kFewStones)) return;
    const float estimate = held(board_, chain, ownership_);
    auto captured = is_captured(board_, chain, board_.at(chain), estimate, lives, nodes_);
    if (!captured && !lives[chain] && wins_the_race_by_moving(board_, chain, lives))
      captured = false;
    if (!captured) return;
    if (*captured) {
      if (lives[chain]) kill(chain, lives);
    } else if (lives[chain]) {
      board_.each_stone(chain, [&](Point stone) { is_known_[stone] = true; });
      if (estimate < kSure && is_safe(chain, estimate, lives)) settle(chain);
    } else {
      revive(chain, estimate, lives);
    }
  }

  void kill_the_eyeless() {
    float settled = 0;
    board_.each_point([&](Point point) { settled += std::abs(ownership_[point]); });
    while (settled > kSure * static_cast<float>(board_.area())) {
      const Points group =
          eyeless_group(board_, count_board(board_, ownership_), ownership_, is_known_);
      if (group.empty()) break;
      const Colour enemy = opponent(board_.at(group[0]));
      for (const Point point : group) give(point, enemy);
    }
  }

 private:
  void give(Point point, Colour colour, float share = 1) {
    ownership_[point] = share * static_cast<float>(sign(colour));
    is_known_[point] = true;
  }

  void kill(Point chain, const Grid<bool>& lives) {
    const Colour enemy = opponent(board_.at(chain));
    const auto is_dead_enemy = [&](Point stone) {
      return !lives[stone] && board_.stones(stone) > board_.stones(chain);
    };
    if (std::ranges::any_of(around(board_, chain, enemy), is_dead_enemy)) return;
    Grid<bool> seen{};
    const auto is_inside = [&](Point p) { return board_.at(p) != enemy || !lives[p]; };
    for (const Point point : region_at(board_, chain, seen, is_inside)) give(point, enemy);
  }

  // Whether it lives even if the opponent moves first.
  bool is_safe(Point chain, float estimate, const Grid<bool>& lives) {
    const Colour enemy = opponent(board_.at(chain));
    return !is_captured(board_, chain, enemy, estimate, lives, nodes_).value_or(true);
  }

  // A safe chain has its stones and its empty eyes.
  void settle(Point chain) {
    const auto owners = board_.owners();
    const auto is_own = [&](Point p) {
      return board_.at(p) == kEmpty
                 ? owners[p] == owners[chain]
                 : board_.at(p) == board_.at(chain) && board_.head(p) == board_.head(chain);
    };
    Grid<bool> seen{};
    for (const Point point : region_at(board_, chain, seen, is_own)) give(point, board_.at(chain));
  }

  // A chain that lives only if its owner moves first stays on the board, but is in doubt.
  void revive(Point chain, float estimate, const Grid<bool>& lives) {
    board_.each_stone(chain, [&](Point stone) { give(stone, board_.at(chain), kUnsettled); });
    for (const Point liberty : around(board_, chain, kEmpty)) {
      if (!is_known_[liberty]) ownership_[liberty] = 0;
    }
    if (is_safe(chain, estimate, lives)) settle(chain);
  }

  Board board_;
  Grid<float> ownership_;
  Grid<bool> is_known_{};
  int nodes_;
};

}  // namespace

Grid<float> read_life_and_death(const Board& board, Grid<float> ownership, int nodes) {
  Verdicts verdicts(board, ownership, nodes);
  verdicts.keep_the_pass_alive();
  Points chains = chains_of(board);
  std::ranges::stable_sort(chains, std::greater{},
                           [&](Point chain) { return board.stones(chain); });
  for (const Point chain : chains) verdicts.read(chain);
  verdicts.kill_the_eyeless();
  return verdicts.ownership();
}

Count count_board(const Board& board, const Grid<float>& ownership) {
  Count count;
  const auto lives = living(board, ownership);
  board.each_point([&](Point point) {
    if (is_stone(board.at(point)))
      count.status[point] = lives[point] ? Status::kAlive : Status::kDead;
  });
  count.owners = without(board, count.status).owners();

  auto claims = count.owners;
  int dame = 0;
  board.each_point([&](Point point) {
    if (claims[point] != 0) return;
    const Colour likelier = ownership[point] > 0 ? kBlack : kWhite;
    const auto is_rival = [&](Point p) { return lives[p] && board.at(p) == opponent(likelier); };
    if (std::abs(ownership[point]) > kClaimed && !is_beside(point, is_rival)) {
      claims[point] = static_cast<std::int8_t>(sign(likelier));
    }
    dame += claims[point] == 0 ? 1 : 0;
  });
  const Filled filled =
      dame > kMostDame * board.size() ? Filled{board} : fill_dame(board, lives, claims);
  auto status = count.status;
  board.each_point([&](Point point) {
    if (filled.board.at(point) != board.at(point)) status[point] = Status::kAlive;
  });
  const Board cleared = without(filled.board, status);
  const auto seki = in_seki(cleared, filled.is_shared);
  count.sealed = cleared.owners();
  board.each_point([&](Point point) {
    if (count.sealed[point] == 0 && !filled.is_shared[point]) count.sealed[point] = claims[point];
    if (seki[point] && count.status[point] == Status::kAlive) count.status[point] = Status::kSeki;
    if (!seki[point] && cleared.at(point) == kEmpty) count.territory[point] = count.sealed[point];
  });
  return count;
}

}  // namespace alphago

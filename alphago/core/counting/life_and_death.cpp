#include "counting/life_and_death.hpp"

#include <unordered_map>

#include "counting/benson.hpp"
#include "counting/regions.hpp"

namespace alphago {
namespace {

constexpr int kLargestSpace = 13;     // Empty points, and the attacker's stones inside.
constexpr int kSafeWall = 3;          // Liberties outside the space.
constexpr int kSmallWall = 4;         // Stones. To take more of a wall is to live.
constexpr float kClearlyDead = 0.5F;  // The estimate, beyond which a break-out is not believed.
constexpr int kLongestFight = 50;
constexpr int kMostNodes = 25'000;

Points walls_around(const Board& board, const Points& space, const Grid<bool>& inside,
                    Colour attacker) {
  Points walls;
  for (const Point point : space) {
    for (const int side : kSides) {
      if (board.at(point + side) == attacker && !inside[point + side])
        walls.insert(static_cast<std::int16_t>(board.head(point + side)));
    }
  }
  return walls;
}

// The points that may be played. A wall with no liberty outside is part of the space, and one with
// few has those added, so that a race to capture is read as one.
std::optional<Points> space_around(const Board& board, Point chain, Grid<bool> is_wall) {
  const Colour attacker = opponent(board.at(chain));
  while (true) {
    Grid<bool> inside{};
    Points space = region_at(board, chain, inside,
                             [&](Point p) { return board.at(p) != attacker || !is_wall[p]; });
    const auto is_open = [&](Point point) { return board.at(point) != board.at(chain); };
    if (std::ranges::count_if(space, is_open) > kLargestSpace) return std::nullopt;
    bool has_grown = false;
    for (const Point wall : walls_around(board, space, inside, attacker)) {
      Points outside;
      for (const auto liberty : around(board, wall, kEmpty)) {
        if (!inside[liberty]) outside.push(liberty);
      }
      if (outside.size() >= kSafeWall) continue;
      for (const auto liberty : outside) space.insert(liberty);
      if (board.stones(wall) <= kSmallWall)
        board.each_stone(wall,
                         [&](Point stone) { space.insert(static_cast<std::int16_t>(stone)); });
      if (outside.empty()) board.each_stone(wall, [&](Point stone) { is_wall[stone] = false; });
      has_grown |= outside.empty();
    }
    if (!has_grown) return space;
  }
}

class Reader {
 public:
  Reader(Point prey, Colour defender, float held, const Points& space, int nodes)
      : prey_(prey), defender_(defender), held_(held), space_(space), nodes_(nodes) {}

  int nodes() const { return nodes_; }

  // A position that repeats has captured nothing.
  bool captures(const Board& board, Colour mover, int depth) {
    if (board.at(prey_) != defender_) return true;
    if (depth > kLongestFight || --nodes_ < 0) return false;
    const std::uint64_t key = board.hash() + 2 * board.ko_for(mover) + mover;
    if (const auto [known, is_new] = known_.try_emplace(key, false); !is_new) return known->second;

    const bool attacks = mover != defender_;
    // Beyond the space nothing can be read, so the estimate stands.
    const auto is_outside = [&](Point liberty) {
      return !space_.contains(static_cast<std::int16_t>(liberty));
    };
    if (attacks && std::ranges::any_of(around(board, prey_, kEmpty), is_outside))
      return known_[key] = held_ < 0;
    if (attacks && pass_alive(board, defender_, space_)[prey_]) return false;
    for (const auto& [_, move] : moves_of(board, mover)) {
      Board next = board;
      Points taken;
      next.play(move, mover, &taken);
      if (!attacks && held_ > -kClearlyDead && std::ranges::any_of(taken, is_outside))
        return known_[key] = false;
      if (captures(next, opponent(mover), depth + 1) == attacks) return known_[key] = attacks;
    }
    return known_[key] = !attacks;
  }

 private:
  using Moves = SmallList<std::pair<int, Point>, kMaxArea + 1>;

  // Captures first, and then the middle of a space, which is where its vital point lies.
  Moves moves_of(const Board& board, Colour mover) const {
    Moves moves;
    for (const Point point : space_) {
      if (!board.is_legal(point, mover)) continue;
      if (mover == defender_ && board.is_eye(point, mover)) continue;
      const MoveEffect effect = board.effect(point, mover);
      int promise = 4 * effect.captured - (effect.liberties == 1 ? 3 : 0);
      for (const int side : kSides) promise += board.at(point + side) == kEmpty ? 2 : 0;
      moves.push({-promise, point});
    }
    if (mover == defender_ || board.ko_for(mover) != kNoPoint) moves.push({1, kPass});
    std::ranges::sort(moves);
    return moves;
  }

  Point prey_;
  Colour defender_;
  float held_;
  Points space_;
  int nodes_;
  std::unordered_map<std::uint64_t, bool> known_;
};

}  // namespace

std::optional<bool> is_captured(const Board& board, Point chain, Colour first, float held,
                                const Grid<bool>& lives, int& nodes) {
  const auto space = nodes > 0 ? space_around(board, chain, lives) : std::nullopt;
  if (!space) return std::nullopt;
  const int allowed = std::min(nodes, kMostNodes);
  Reader reader(chain, board.at(chain), held, *space, allowed);
  const bool captured = reader.captures(board, first, 0);
  nodes -= allowed - std::max(reader.nodes(), 0);
  return reader.nodes() < 0 ? std::nullopt : std::optional(captured);
}

}  // namespace alphago

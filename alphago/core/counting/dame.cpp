#include "counting/dame.hpp"

#include <tuple>

#include "counting/regions.hpp"
#include "features/ladder.hpp"

namespace alphago {
namespace {

constexpr int kMostAtaris = 12;          // In a row.
constexpr int kLargestKillingShape = 6;  // Its capture need not give two eyes.
constexpr int kNodesForAThreat = 200;

// Reads whether a run of ataris wins a living stone: by a ladder, a double atari or a throw-in.
class Raid {
 public:
  Raid(const Grid<bool>& lives, Colour defender) : lives_(lives), defender_(defender) {}

  bool succeeds(const Board& board, Point move, int depth = 0) {
    const Colour raider = opponent(defender_);
    if (!board.is_legal(move, raider) || depth > kMostAtaris || ++nodes_ > kNodesForAThreat)
      return false;
    Board next = board;
    Points taken;
    next.play(move, raider, &taken);
    if (std::ranges::any_of(taken, [&](Point stone) { return lives_[stone]; })) {
      const bool snaps_back = next.liberties(move) == 1 && next.stones(move) > taken.size();
      return !snaps_back && (taken.size() > kLargestKillingShape || breaks_in(next, taken));
    }
    for (const int side : kSides) {
      const Point prey = move + side;
      if (!is_prey(next, prey) || next.liberties(prey) > 1) continue;
      const auto escapes = rescues(next, prey);
      if (escapes.empty()) return succeeds(next, next.last_liberty(prey), depth + 1);
      return std::ranges::all_of(escapes, [&](Point rescue) {
        Board after = next;
        after.play(rescue, defender_);
        return goes_on(after, move, rescue, depth);
      });
    }
    return false;
  }

 private:
  // A few stones that are taken deep inside a territory bring nothing there to life.
  bool breaks_in(const Board& board, const Points& taken) const {
    const auto is_living_raider = [&](Point p) {
      return board.at(p) == opponent(defender_) && holds_life(board, p);
    };
    return std::ranges::any_of(taken, [&](Point p) { return is_beside(p, is_living_raider); });
  }

  bool holds_life(const Board& board, Point chain) const {
    bool is_living = false;
    board.each_stone(chain, [&](Point stone) { is_living |= lives_[stone]; });
    return is_living;
  }

  bool is_prey(const Board& board, Point point) const {
    return board.at(point) == defender_ && board.liberties(point) <= 2 && holds_life(board, point);
  }

  bool goes_on(const Board& board, Point atari, Point rescue, int depth) {
    Points moves;
    const auto aim_at = [&](Point point) {
      if (!is_prey(board, point)) return;
      for (const auto liberty : around(board, point, kEmpty)) moves.insert(liberty);
    };
    aim_at(rescue);
    for (const int side : kSides) aim_at(atari + side);
    if (board.at(atari) == opponent(defender_)) {
      for (const Point stone : around(board, atari, defender_)) aim_at(stone);
    }
    return std::ranges::any_of(moves, [&](Point move) { return succeeds(board, move, depth + 1); });
  }

  const Grid<bool>& lives_;
  Colour defender_;
  int nodes_ = 0;
};

class Filler {
 public:
  Filler(const Board& board, const Grid<bool>& lives, const Grid<std::int8_t>& claims)
      : board_(board), lives_(lives), claims_(claims) {}

  Filled run() {
    Colour colour = kBlack;
    for (int passes = 0; passes < 2; colour = opponent(colour)) {
      const Points threats = threats_to(board_, lives_, colour);
      const Point defence = defence_against(threats, colour);
      const Point move = defence != kPass ? defence : dame_for(colour, threats.size());
      passes = move == kPass ? passes + 1 : 0;
      board_.play(move, colour);
      board_.play(kPass, opponent(colour));  // No ko is fought.
      lives_[move] = true;
    }
    Filled filled{board_};
    board_.each_point([&](Point point) {
      filled.is_shared[point] =
          is_dame(point) && !can_approach(point, kBlack) && !can_approach(point, kWhite);
    });
    return filled;
  }

 private:
  bool is_dame(Point point) const { return board_.at(point) == kEmpty && claims_[point] == 0; }

  static Points threats_to(const Board& board, const Grid<bool>& lives, Colour colour) {
    Points threats;
    for (const Point chain : chains_of(board)) {
      if (board.at(chain) != colour || !lives[chain] || board.liberties(chain) > 2) continue;
      for (const auto liberty : around(board, chain, kEmpty)) {
        if (Raid(lives, colour).succeeds(board, liberty)) threats.insert(liberty);
      }
    }
    return threats;
  }

  // How many threats a move leaves. Many, if it is illegal or takes a living stone.
  int threats_after(const Board& board, Point move, Colour colour) const {
    if (!board.is_legal(move, colour)) return kMaxArea;
    Board next = board;
    Points taken;
    next.play(move, colour, &taken);
    if (std::ranges::any_of(taken, [&](Point stone) { return lives_[stone]; })) return kMaxArea;
    Grid<bool> lives = lives_;
    next.each_stone(move, [&](Point stone) { lives[stone] = true; });
    return threats_to(next, lives, colour).size();
  }

  // The move near a threat that leaves the fewest. A neutral point costs nothing.
  Point defence_against(const Points& threats, Colour colour) const {
    Points moves = threats;
    for (const Point threat : threats) {
      for (const int side : kSides) {
        const Point beside = threat + side;
        if (board_.at(beside) == kEmpty) moves.insert(static_cast<std::int16_t>(beside));
        if (!is_stone(board_.at(beside)) || board_.liberties(beside) > 2) continue;
        for (const auto liberty : around(board_, beside, kEmpty)) moves.insert(liberty);
      }
    }
    Point best = kPass;
    for (int least = 2 * threats.size(); const Point move : moves) {
      if (claims_[move] == -sign(colour)) continue;
      const int cost = 2 * threats_after(board_, move, colour) + (claims_[move] != 0 ? 1 : 0);
      if (cost < least) std::tie(least, best) = std::pair(cost, move);
    }
    return best;
  }

  // A point beside one's own stones or claims, which neither enters the opponent's nor is unsafe.
  // Those that take a liberty from a weak chain come first.
  Point dame_for(Colour colour, int threats) const {
    SmallList<std::pair<int, Point>, kMaxArea> moves;
    const auto is_own = [&](Point p) {
      return claims_[p] == sign(colour) || (board_.at(p) == colour && lives_[p]);
    };
    const auto is_theirs = [&](Point p) {
      return claims_[p] == -sign(colour) && board_.at(p) != opponent(colour);
    };
    board_.each_point([&](Point point) {
      if (!is_dame(point) || !is_beside(point, is_own)) return;
      int fewest = kMaxArea;
      for (const int side : kSides) {
        if (board_.at(point + side) == opponent(colour))
          fewest = std::min(fewest, board_.liberties(point + side));
      }
      if (!is_beside(point, is_theirs)) moves.push({fewest, point});
    });
    std::ranges::sort(moves);
    for (const auto& [_, move] : moves) {
      if (threats_after(board_, move, colour) <= threats) return move;
    }
    return kPass;
  }

  // Whether it could fill the point safely, at once or after connecting on another liberty.
  bool can_approach(Point point, Colour colour) const {
    const int threats = threats_to(board_, lives_, colour).size();
    if (threats_after(board_, point, colour) <= threats) return true;
    return is_beside(point, [&](Point chain) {
      if (board_.at(chain) != colour) return false;
      return std::ranges::any_of(around(board_, chain, kEmpty), [&](Point liberty) {
        if (claims_[liberty] != sign(colour) || !board_.is_legal(liberty, colour)) return false;
        Board next = board_;
        next.play(liberty, colour);
        return threats_after(next, point, colour) <= threats;
      });
    });
  }

  Board board_;
  Grid<bool> lives_;
  const Grid<std::int8_t>& claims_;
};

}  // namespace

Filled fill_dame(const Board& board, const Grid<bool>& lives, const Grid<std::int8_t>& claims) {
  return Filler(board, lives, claims).run();
}

}  // namespace alphago

// The paper's input planes. Each point gets one 64-bit word, in which bit k is plane k.
#pragma once

#include <span>

#include "board/position.hpp"

namespace alphago {

using PlaneBits = std::uint64_t;

// The first plane of each feature. Those eight apart are one-hot counts that end in "or more".
enum Plane : std::uint8_t {
  kOwnStone = 0,
  kOpponentStone = 1,
  kEmptyPoint = 2,
  kOnes = 3,
  kTurnsSince = 4,       // from 1
  kLiberties = 12,       // from 1
  kCaptureSize = 20,     // from 0
  kSelfAtariSize = 28,   // from 1
  kLibertiesAfter = 36,  // from 1
  kLadderCapture = 44,
  kLadderEscape = 45,
  kSensible = 46,
  kZeros = 47,
  kBlackToPlay = 48,
};

constexpr int kPolicyPlanes = 48;

constexpr PlaneBits bit(int plane) { return PlaneBits{1} << plane; }

// Writes a word for each point, as the side to move sees it under a symmetry.
void encode(const Position& position, int symmetry, std::span<PlaneBits> out);

// What `Position::sensible_moves` finds, but read from the planes that `encode` wrote.
Points sensible_moves(std::span<const PlaneBits> planes, int size, int symmetry);

// The komi as the side to move sees it: points in its favour.
inline float own_komi(const Position& position) {
  return position.to_play() == kWhite ? position.area_komi() : -position.area_komi();
}

}  // namespace alphago

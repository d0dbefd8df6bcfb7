#include "games/in_step.hpp"

#include <map>
#include <stdexcept>

namespace alphago {

InStep::InStep(std::vector<std::shared_ptr<SelfPlayGame>> games, int slots)
    : slots_(std::min<std::size_t>(std::max(slots, 1), games.size())) {
  for (auto& game : games) add(std::move(game));
}

void InStep::add(std::shared_ptr<SelfPlayGame> game) {
  if (game == nullptr || std::exchange(game->is_entered_, true)) {
    throw std::invalid_argument("a game can be played only once");
  }
  games_.push_back(std::move(game));
}

int InStep::gather() {
  if (!asking_.empty()) throw std::invalid_argument("the last batch has had no answer");
  while (true) {
    std::map<int, int> waiting;
    for (Slot& slot : slots_) {
      if (slot.network == SelfPlayGame::kNoNetwork) advance(slot);
      if (slot.network != SelfPlayGame::kNoNetwork) ++waiting[slot.network];
    }
    if (waiting.empty()) return SelfPlayGame::kNoNetwork;
    const int network =
        std::ranges::max_element(waiting, {}, [](const auto& pair) { return pair.second; })->first;
    for (Slot& slot : slots_) {
      while (slot.network == network && !slot.game->ask(batch_)) advance(slot);
      if (slot.network == network) asking_.push_back(&slot);
    }
    if (!asking_.empty()) return network;
  }
}

void InStep::answer(const Answer& answer) {
  const std::size_t area = static_cast<std::size_t>(batch_.size()) * batch_.size();
  batch_.check(answer);
  for (std::size_t row = 0; row < asking_.size(); ++row) {
    asking_[row]->game->answer({std::span(batch_.planes()).subspan(row * area, area),
                                answer.logits.subspan(row * (area + 1), area + 1),
                                answer.values[row], answer.leads[row]});
  }
  batch_.answer(answer);
  for (Slot* slot : asking_) advance(*slot);
  asking_.clear();
}

void InStep::advance(Slot& slot) {
  while (slot.game != nullptr || begun_ < games_.size()) {
    if (slot.game == nullptr) {
      slot = {games_[begun_].get(), static_cast<int>(begun_)};
      ++begun_;
    }
    slot.network = slot.game->advance();
    if (slot.network != SelfPlayGame::kNoNetwork) return;
    ended_.push_back(slot.place);
    slot.game = nullptr;
  }
}

int draw_by_odds(std::span<const float> odds, float total, Random& random) {
  float left = random.uniform() * total;
  int drawn = 0;
  for (int i = 0; i < std::ssize(odds) && left >= 0; ++i) {
    if (odds[i] > 0) drawn = i;
    left -= odds[i];
  }
  return drawn;
}

}  // namespace alphago

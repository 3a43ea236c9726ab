#include "search/phases/crew.hpp"

#include <algorithm>
#include <atomic>
#include <bitset>
#include <utility>

namespace troupe {

struct Crew::Pieces {
  /// One more than the number of the member that has the piece; 0 while it is free.
  std::vector<std::atomic<std::uint8_t>> takers;
  std::atomic<std::size_t> taken = 0;
};

bool Crew::Member::may_take(std::size_t piece) const {
  const std::uint8_t taker = pieces_->takers[piece];
  return taker == 0 || taker == number_ + 1;
}

bool Crew::Member::take(std::size_t piece) {
  std::atomic<std::uint8_t>& taker = pieces_->takers[piece];
  if (std::uint8_t nobody = 0; taker != 0 || !taker.compare_exchange_strong(nobody, number_ + 1)) return false;
  ++pieces_->taken;
  if (crew_ != nullptr) crew_->note_own_piece();
  return true;
}

Crew::Crew(SpareCores& cores, std::size_t pieces, std::uint32_t members, std::chrono::nanoseconds setup, Errand errand)
    : cores_(cores),
      pieces_(std::make_shared<Pieces>()),
      members_(std::min(members, most_members)),
      setup_(setup),
      errand_(std::move(errand)) {
  pieces_->takers = decltype(Pieces::takers)(pieces);
}

void Crew::note_own_piece() {
  const std::size_t members = helpers_.size() + 1;
  if (members >= members_) return;
  const auto now = Clock::now();
  const std::size_t done = own_pieces_++;
  if (done == 0) return void(setup_ += now - std::exchange(start_, now));
  const std::size_t left = pieces_->takers.size() - pieces_->taken;
  const std::chrono::nanoseconds spent = now - start_;
  const std::chrono::nanoseconds rest(spent.count() / done * left / members);
  if (left != 0 && cores_.worth_asking(spent, rest - setup_))
    helpers_.push_back(cores_.start(errand_({pieces_, static_cast<std::uint8_t>(members), nullptr})));
}

void Crew::close() {
  if (helpers_.empty()) return;
  std::bitset<most_members + 1> working;
  for (std::atomic<std::uint8_t>& taker : pieces_->takers) {
    std::uint8_t found = 0;
    taker.compare_exchange_strong(found, 1);
    working.set(found);
  }
  for (std::uint32_t number = 1; number <= helpers_.size(); ++number)
    working[number + 1] ? awaited_.push_back(number) : cores_.dismiss(helpers_[number - 1]);
}

std::vector<std::uint32_t> Crew::await() {
  for (const std::uint32_t number : awaited_) cores_.await(helpers_[number - 1]);
  return std::move(awaited_);
}

}  // namespace troupe

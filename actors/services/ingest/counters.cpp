#include "actors/services/ingest/counters.hpp"

namespace troupe::ingest {

Counters::Run::Run(Counters* counters, std::size_t stripe, const Clock::time_point& now)
    : stripe_(counters != nullptr ? &counters->stripes_[stripe % counters->stripes_.size()] : nullptr),
      now_(now),
      start_(now) {
  if (stripe_ != nullptr) ++stripe_->begun;
}

Counters::Run::~Run() {
  if (stripe_ == nullptr) return;
  stripe_->nanos += std::chrono::nanoseconds(now_ - start_).count();
  if (!succeeded_) ++stripe_->failed;
  ++stripe_->ended;
}

Json Counters::to_json() const {
  std::uint64_t count = 0;
  std::uint64_t current = 0;
  std::uint64_t failed = 0;
  std::uint64_t nanos = 0;
  for (const Stripe& stripe : stripes_) {
    const std::uint64_t ended = stripe.ended;
    count += ended;
    current += stripe.begun - ended;
    failed += stripe.failed;
    nanos += stripe.nanos;
  }
  return Json::object(
      {{"count", count}, {"time_in_millis", nanos / 1'000'000}, {"current", current}, {"failed", failed}});
}

}  // namespace troupe::ingest

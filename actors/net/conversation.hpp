#pragma once

// A conversation is a series of remarks in both directions between two nodes, for work that is steered while it runs.
// Remarks arrive in order, and each is one message. Only the nodes' links and ports meet on the wire: CAF would spend
// two more messages on every short-lived actor that it introduced to another process.

#include <functional>
#include <string>
#include <utility>

#include "base/fields.hpp"

namespace troupe {

struct Remark {
  /// Empty only in a last one.
  std::string text;
  /// It ends the conversation in both directions.
  bool last = false;
  TROUPE_FIELDS(text, last)
};

/// Speaks to one end of a conversation. That end always hears a last remark: a voice that is dropped says an empty one.
/// So nobody waits for an actor that has quit, a message that was dropped with its mailbox, or a link that has gone.
class Voice {
 public:
  Voice() = default;
  /// `deliver` is called on any thread, and must neither block nor throw.
  explicit Voice(std::function<void(Remark)> deliver) : deliver_(std::move(deliver)) {}
  Voice(Voice&& other) noexcept : deliver_(std::exchange(other.deliver_, nullptr)) {}
  Voice& operator=(Voice other) noexcept {
    deliver_.swap(other.deliver_);
    return *this;
  }
  ~Voice() { say({.last = true}); }

  /// Does nothing once the conversation is over.
  void say(Remark remark) {
    if (!deliver_) return;
    remark.last ? std::exchange(deliver_, nullptr)(std::move(remark)) : deliver_(std::move(remark));
  }
  /// The other end has made its last remark.
  void hush() { deliver_ = nullptr; }

 private:
  std::function<void(Remark)> deliver_;
};

/// Takes up a conversation: it is given the voice that reaches the opener, and returns the one that reaches itself.
using Answerer = std::function<Voice(Voice opener)>;

}  // namespace troupe

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/codec/term_dictionary.hpp"

namespace troupe {

class SegmentField;

/// Chooses some of a field's terms.
class TermSelector {
 public:
  virtual ~TermSelector() = default;
  /// Calls `take` with the cursor on each chosen term, in order.
  virtual void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const = 0;
  virtual bool accepts(std::string_view term) const = 0;
  /// As `select` for a field's terms, where what is derived from them can spare reading most.
  virtual void select_in(const SegmentField& field, const std::function<void(TermDictionary::Cursor&)>& take) const;
};

using TermSelectorPtr = std::shared_ptr<const TermSelector>;

// These take their strings in any order.

TermSelectorPtr listed_terms(std::vector<std::string> terms);
/// The terms that start with any of `prefixes`.
TermSelectorPtr terms_with_prefixes(std::vector<std::string> prefixes);

}  // namespace troupe

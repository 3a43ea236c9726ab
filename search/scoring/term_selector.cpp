#include "search/scoring/term_selector.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "base/pacing.hpp"
#include "index/segment/segment_field.hpp"

namespace troupe {
namespace {

class ListSelector final : public TermSelector {
 public:
  explicit ListSelector(std::vector<std::string> terms) : terms_(std::move(terms)) {
    sort_paced(terms_);
    terms_.erase(std::unique(terms_.begin(), terms_.end()), terms_.end());
  }

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    Pacer pacer;
    auto cursor = terms.at(terms.size());
    for (const std::string& term : terms_) {
      cursor.seek(term);
      if (!cursor.valid()) return;
      if (cursor.term() == term) take(cursor);
      pacer.tick(4);
    }
  }

  bool accepts(std::string_view term) const override { return std::binary_search(terms_.begin(), terms_.end(), term); }

 private:
  std::vector<std::string> terms_;
};

class PrefixSelector final : public TermSelector {
 public:
  explicit PrefixSelector(std::vector<std::string> prefixes) {
    std::ranges::sort(prefixes);
    for (std::string& prefix : prefixes) {
      if (prefixes_.empty() || !prefix.starts_with(prefixes_.back())) prefixes_.push_back(std::move(prefix));
    }
  }

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    Pacer pacer;
    for (const std::string& prefix : prefixes_) {
      // No UTF-8 holds this byte.
      const Ordinal end = terms.lower_bound(prefix + '\xff');
      for (auto cursor = terms.at_least(prefix); cursor.ordinal() < end; cursor.next(), pacer.tick()) take(cursor);
    }
  }

  bool accepts(std::string_view term) const override {
    return std::ranges::any_of(prefixes_, [&](const std::string& prefix) { return term.starts_with(prefix); });
  }

 private:
  /// In order; none starts with another.
  std::vector<std::string> prefixes_;
};

}  // namespace

void TermSelector::select_in(const SegmentField& field,
                             const std::function<void(TermDictionary::Cursor&)>& take) const {
  select(field.terms(), take);
}

TermSelectorPtr listed_terms(std::vector<std::string> terms) {
  return std::make_shared<ListSelector>(std::move(terms));
}

TermSelectorPtr terms_with_prefixes(std::vector<std::string> prefixes) {
  return std::make_shared<PrefixSelector>(std::move(prefixes));
}

}  // namespace troupe

#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "index/source/source_filter.hpp"

namespace troupe {

/// A mapping's `_source`. A document's source has three forms, each a part of the one before:
///
/// - as it was written, which only the log holds;
/// - as it is kept: what is visible, the values of fields with `store: true`, and a place for each nested object;
/// - what is visible, which is all that a response, a script or a lookup may get.
///
/// A segment of an earlier release holds the first form until it is merged.
class SourceRules {
 public:
  SourceRules() = default;
  SourceRules(const SourceFilter& filter, SparedPaths spared);

  bool enabled() const { return enabled_; }
  bool hides_nothing() const { return filter_.keeps_all(); }

  /// These take any earlier form, or their own. Nothing of a disabled source is visible: that is `{}`.
  std::string kept(std::string_view source) const { return filter_.apply(source, spared_); }
  std::string visible(std::string_view source) const { return filter_.apply(source); }

 private:
  bool enabled_ = true;
  SourceSelector filter_;
  SparedPaths spared_;
};

inline SourceRules::SourceRules(const SourceFilter& filter, SparedPaths spared)
    : enabled_(filter.enabled),
      filter_(enabled_ ? filter : SourceFilter{.excludes = {"*"}}),
      spared_(std::move(spared)) {}

}  // namespace troupe

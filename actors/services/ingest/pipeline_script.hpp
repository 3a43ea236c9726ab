#pragma once

#include <memory>
#include <optional>

#include "base/json.hpp"
#include "search/script/variable_script.hpp"

namespace troupe {
struct ClusterState;
}

namespace troupe::ingest {

class Session;

/// A script of a pipeline. A stored one is looked up for each session, so that a change to it takes effect.
/// Cheap to copy; thread-safe.
class PipelineScript {
 public:
  /// `definition` is as for `Script::parse`. `checked_in` is where a stored script must exist; null if it need not yet.
  PipelineScript(const Json& definition, const ClusterState* checked_in);

  /// It lives as long as the session.
  VariableScript& in(Session& session) const;
  /// Its source, or its id.
  std::string text() const;

 private:
  std::shared_ptr<const Json> definition_;
  std::optional<Script> inline_;
};

}  // namespace troupe::ingest

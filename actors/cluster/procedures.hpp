#pragma once

#include <string>

#include "actors/net/procedure.hpp"

namespace troupe {

struct LeaderJobName {
  std::string kind;
  std::string id;
  TROUPE_FIELDS(kind, id)
};

namespace procedures {

/// Does nothing: any call brings the callee's state up to the caller's.
inline constexpr Procedure<Done, Done> catch_up{"cluster/catch_up", deadlines::patient};
/// From a new leader: reply once you no longer run this job. Fails if the callee believes that it leads.
inline constexpr Procedure<LeaderJobName, Done> hand_over_job{"leader/hand_over", deadlines::patient};
/// To the leader: reply once the jobs that run are those that the state asks for.
inline constexpr Procedure<Done, Done> settle_jobs{"leader/settle", deadlines::prompt};

}  // namespace procedures

}  // namespace troupe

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

/// Any call brings the callee's state up to the caller's. Reply once you can use that state: your links to the members
/// that are new in it have connected, or have failed to.
inline constexpr Procedure<Done, Done> catch_up{"cluster/catch_up", deadlines::patient};
/// Does nothing. Like any call, it waits for a link that is new.
inline constexpr Procedure<Done, Done> greet{"cluster/greet", deadlines::prompt};
/// From a new leader: reply once you no longer run this job. Fails if the callee believes that it leads.
inline constexpr Procedure<LeaderJobName, Done> hand_over_job{"leader/hand_over", deadlines::patient};
/// To the leader: reply once the jobs that run are those that the state asks for.
inline constexpr Procedure<Done, Done> settle_jobs{"leader/settle", deadlines::prompt};

}  // namespace procedures

}  // namespace troupe

#include "actors/cluster/cluster_view.hpp"

#include "base/glob.hpp"

namespace troupe {

Members ClusterView::live_nodes() const {
  Members members = state()->members;
  members.emplace(self_.id, Member{.id = self_.id, .name = self_.name, .host = "127.0.0.1"});
  return members;
}

std::vector<std::string> ClusterView::select_nodes(std::string_view filter) const {
  const Members members = live_nodes();
  std::vector<std::string> ids;
  for (const auto& [id, member] : members) {
    const bool leads = id == members.begin()->first;
    bool selected = filter.empty();
    for (const std::string& term : split_list(filter)) {
      const std::string role = term.substr(0, term.find(':'));
      if (role != term && (role == "data" || role == "ingest" || role == "cluster_manager" || role == "master")) {
        selected = term.ends_with(":true");
      } else if (role != term && member.attributes.contains(role)) {
        selected |= glob_match(term.substr(role.size() + 1), member.attributes.at(role));
      } else {
        selected |= term == "_all" || (term == "_local" && id == self_.id) ||
                    (leads && (term == "_master" || term == "_cluster_manager")) || term == id ||
                    glob_match(term, member.name) || glob_match(term, member.host);
      }
    }
    if (selected) ids.push_back(id);
  }
  return ids;
}

void ClusterView::show(ClusterStatePtr state) {
  {
    const Lock lock(mutex_);
    state_.swap(state);
  }
  changes_.notify();
}

}  // namespace troupe

#include "http/api/cluster/verdicts.hpp"

namespace troupe {

Json verdicts_json(const std::vector<Verdict>& verdicts, bool with_yes) {
  Json json = Json::array();
  for (const auto& [rule, decision, explanation] : verdicts) {
    if (permits(decision) && !with_yes) continue;
    const char* name = permits(decision) ? "YES" : decision == Decision::no ? "NO" : "THROTTLE";
    json.push_back(Json::object({{"decider", rule}, {"decision", name}, {"explanation", explanation}}));
  }
  return json;
}

}  // namespace troupe

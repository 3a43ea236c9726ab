#include "base/error.hpp"
#include "search/fetch/fetch_spec.hpp"
#include "search/fetch/fetched_doc.hpp"
#include "search/fetch/sub_phase.hpp"
#include "search/script/document_script.hpp"

namespace troupe {

SubPhase script_fields_phase(const FetchContext& context) {
  const std::vector<ScriptField>& fields = context.spec.script_fields;
  if (fields.empty()) return {};
  std::vector<std::shared_ptr<DocumentScript>> scripts;
  scripts.reserve(fields.size());
  for (const ScriptField& field : fields)
    scripts.push_back(std::make_shared<DocumentScript>(field.script, context.shard));
  return [&fields, scripts = std::move(scripts)](FetchedDoc& doc, JsonWriter& /*out*/) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      try {
        scripts[i]->begin_segment(doc.view());
        Json values = scripts[i]->field_values(doc.doc());
        if (!values.items().empty()) doc.fields[fields[i].name] = std::move(values);
      } catch (const Error&) {
        if (!fields[i].ignore_failure) throw;
      }
    }
  };
}

}  // namespace troupe

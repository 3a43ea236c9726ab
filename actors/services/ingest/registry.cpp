#include "actors/services/ingest/processor.hpp"
#include "base/spelling.hpp"

namespace troupe::ingest {

using ProcessorMaker = Processor(ProcessorOptions&);

// Defined in processors/.
ProcessorMaker make_append, make_bytes, make_convert, make_copy, make_csv, make_date, make_date_index_name,
    make_dissect, make_dot_expander, make_drop, make_fail, make_fingerprint, make_foreach, make_grok, make_gsub,
    make_html_strip, make_join, make_json, make_kv, make_lowercase, make_pipeline, make_remove, make_rename,
    make_script, make_set, make_split, make_trim, make_uppercase, make_urldecode;

namespace {

struct ProcessorType {
  std::string_view name;
  ProcessorMaker* make;
};

constexpr ProcessorType processor_table[] = {
    {"append", make_append},
    {"bytes", make_bytes},
    {"convert", make_convert},
    {"copy", make_copy},
    {"csv", make_csv},
    {"date", make_date},
    {"date_index_name", make_date_index_name},
    {"dissect", make_dissect},
    {"dot_expander", make_dot_expander},
    {"drop", make_drop},
    {"fail", make_fail},
    {"fingerprint", make_fingerprint},
    {"foreach", make_foreach},
    {"grok", make_grok},
    {"gsub", make_gsub},
    {"html_strip", make_html_strip},
    {"join", make_join},
    {"json", make_json},
    {"kv", make_kv},
    {"lowercase", make_lowercase},
    {"pipeline", make_pipeline},
    {"remove", make_remove},
    {"rename", make_rename},
    {"script", make_script},
    {"set", make_set},
    {"split", make_split},
    {"trim", make_trim},
    {"uppercase", make_uppercase},
    {"urldecode", make_urldecode},
};

}  // namespace

std::vector<std::string_view> processor_types() {
  std::vector<std::string_view> names;
  for (const ProcessorType& type : processor_table) names.push_back(type.name);
  return names;
}

Processor make_processor(ProcessorOptions& options) {
  for (const ProcessorType& type : processor_table) {
    if (type.name == options.owner()) return type.make(options);
  }
  throw parse_error("No processor type exists with name [{}]{}", options.owner(),
                    spelling_hint(options.owner(), processor_types()));
}

}  // namespace troupe::ingest

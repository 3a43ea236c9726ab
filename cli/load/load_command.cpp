#include "cli/load/load_command.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "cli/client/terminal_text.hpp"
#include "cli/load/bulk_pipeline.hpp"
#include "cli/load/target_index.hpp"

namespace troupe {
namespace {

using LoadSources = std::deque<LoadSource>;

void check_load_options(const LoadOptions& options) {
  if (options.index.find_first_of("*,") != std::string::npos) {
    throw illegal_argument("--index [{}] must name one index", options.index);
  }
  if (std::count(options.files.begin(), options.files.end(), "-") > 1) {
    throw illegal_argument("standard input can be read only once");
  }
  if (std::error_code unknown;
      !options.rejects_path.empty() && std::filesystem::exists(options.rejects_path, unknown)) {
    throw illegal_argument("--rejects [{}] exists, and is never overwritten", options.rejects_path);
  }
}

/// The indices that will be written to.
std::set<std::string> target_indices(const LoadSources& sources, const LoadOptions& options) {
  std::set<std::string> named;
  for (const LoadSource& source : sources) {
    named.insert(source.named_indices.begin(), source.named_indices.end());
    if (source.framing != JsonFraming::bulk) named.insert("");
  }
  const bool needs_index = named.erase("") > 0;
  if (options.index.empty()) {
    if (needs_index) throw illegal_argument("give the index to load into with --index");
    const ValueHints& hints = options.values;
    if (!hints.types.empty() || hints.decimal_mark || hints.date_order || hints.zone) {
      throw illegal_argument("--type, --decimal, --date-order and --time-zone need --index");
    }
    return named;
  }
  if (named.size() > 1) {
    throw illegal_argument(
        "the actions name several indices, such as [{}] and [{}]; to keep them apart, leave out --index",
        *named.begin(), *named.rbegin());
  }
  return {options.index};
}

void check_sources(const LoadSources& sources, const LoadOptions& options) {
  if (std::all_of(sources.begin(), sources.end(), [](const LoadSource& source) { return source.records == 0; })) {
    throw illegal_argument("there is nothing to load: [{}] has no rows", sources.front().file.name());
  }
  const bool has_table =
      std::any_of(sources.begin(), sources.end(), [](const LoadSource& one) { return !one.framing; });
  if (!has_table && options.table != TableHints()) {
    throw illegal_argument("[{}] is JSON, so the options for tables do not apply; see --format",
                           sources.front().file.name());
  }
}

void send_records(const LoadSource& source, const BulkItemMaker& maker, BulkPipeline& pipeline, RejectsFile& rejects,
                  ProgressBar& progress) {
  OutgoingItem item;
  std::string with_action;
  source.for_each_record(progress, [&](const InputRecord& record) {
    if (!record.action.empty()) with_action = record.action + '\n' + record.text;
    const std::string& written = record.action.empty() ? record.text : with_action;
    try {
      maker.make(record, item);
    } catch (const Error& error) {
      return rejects.add(record.line, written, error.reason);
    }
    pipeline.add(item, record.line, written);
  });
  pipeline.finish();
}

void make_searchable(const ServerClient& client, const std::set<std::string>& indices) {
  for (const std::string& index : indices) {
    Json reply = client.ask("POST", index_path(index) + "/_refresh?ignore_unavailable=true");
    if (const Json& failed = reply["_shards"]["failed"]; !failed.is_null() && failed.as_long() > 0) {
      throw io_error("some shards of [{}] could not be refreshed", index);
    }
  }
}

}  // namespace

bool load_files(const LoadOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  check_load_options(options);
  const ServerClient client(options.server);
  // A wrong address or password should not show only after a long file has been read.
  client.send("GET", "/");

  ProgressBar progress;
  LoadSources sources;
  std::vector<const FileProfile*> profiles;
  std::uint64_t total_bytes = 0;
  for (const std::string& path : options.files) {
    const LoadSource& source = sources.emplace_back(path, options, progress);
    profiles.push_back(&source.profile);
    total_bytes += source.file.size();
    progress.clear();
    fmt::print("{}: {}\n", printable(source.file.name()), printable(source.description()));
    for (const std::string& note : source.layout.notes) fmt::print("Note: {}\n", printable(note));
    std::fflush(stdout);
  }
  check_sources(sources, options);
  const std::set<std::string> indices = target_indices(sources, options);
  const auto readings = options.index.empty() ? std::vector<std::vector<FieldReading>>(sources.size())
                                              : prepare_index(client, options, profiles).readings;
  const bool for_stream = is_data_stream(client, options.index);
  std::fflush(stdout);

  progress.start("Loading", total_bytes);
  LoadTotals totals;
  bool is_complete = true;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    RejectsFile rejects(sources[at], options.rejects_path, progress);
    try {
      BulkPipeline pipeline(client, options, totals, rejects);
      send_records(sources[at], BulkItemMaker(sources[at], readings[at], options, for_stream), pipeline, rejects,
                   progress);
    } catch (const Error& error) {
      rejects.print_summary();
      throw io_error("the load stopped in [{}], with at least {} written: {}", sources[at].file.name(),
                     counted(totals.accepted, "document"), error.reason);
    }
    rejects.print_summary();
    is_complete = is_complete && rejects.count() == 0;
  }
  make_searchable(client, indices);

  progress.clear();
  fmt::print(
      "Loaded {} into {} in {:.1f} s{}\n", counted(totals.accepted, "document"),
      indices.size() == 1 ? printable(*indices.begin()) : fmt::format("{} indices", indices.size()),
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
      totals.replaced > 0 ? fmt::format("; {} replaced one with the same id", grouped_digits(totals.replaced)) : "");
  return is_complete;
}

}  // namespace troupe

#include "cli/client_commands.hpp"

#include <unistd.h>

#include <map>
#include <memory>

#include "base/units.hpp"
#include "cli/load/load_command.hpp"
#include "cli/migrate/migrate_command.hpp"
#include "cli/query/search_command.hpp"
#include "cli/query/top_command.hpp"

namespace troupe {
namespace {

constexpr int status_incomplete = 2;

void add_server_options(CLI::App& command, ServerAddress& address) {
  const auto add = [&](const char* flag, std::string& value, const char* kind, const char* help) {
    return command.add_option(flag, value, help)->type_name(kind)->group("Server");
  };
  add("--url", address.url, "URL", "The server")->envname("TROUPE_URL")->capture_default_str();
  add("--cacert", address.ca_file, "FILE", "The authority to trust for https, such as certs/ca.pem")
      ->envname("TROUPE_CACERT");
  add("--user", address.user, "NAME", "The password is asked for, unless TROUPE_PASSWORD has it")
      ->envname("TROUPE_USER");
  add("--password-file", address.password_file, "FILE", "A file whose first line is the password");
}

/// An option that takes one of some words, each of which stands for a value of `target`.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const char* flag, Target& target,
                        const std::vector<std::pair<std::string, Value>>& choices, const char* help) {
  std::string words;
  for (const auto& choice : choices) words.append(words.empty() ? "" : "|").append(choice.first);
  const auto assign = [&target, choices, flag, words](const std::string& given) {
    const auto found =
        std::find_if(choices.begin(), choices.end(), [&](const auto& one) { return one.first == given; });
    if (found == choices.end()) throw illegal_argument("{} takes {}, not [{}]", flag, words, given);
    target = found->second;
  };
  return command.add_option_function<std::string>(flag, assign, help)->type_name(words);
}

void add_table_options(CLI::App& command, TableHints& hints) {
  const auto set_delimiter = [&hints](const std::string& text) {
    const bool is_tab = text == "tab" || text == "\\t";
    if (!is_tab && (text.size() != 1 || text.find_first_of("\"\r\n") == 0)) {
      throw illegal_argument("--delimiter takes one ASCII character or the word tab, not [{}]", text);
    }
    hints.delimiter = is_tab ? '\t' : text.front();
  };
  command
      .add_option_function<std::string>("--delimiter", set_delimiter, "What stands between fields, such as ';' or tab")
      ->type_name("CHAR")
      ->group("Tables");
  add_choice<QuoteRule>(command, "--quotes", hints.quotes, {{"csv", QuoteRule::csv}, {"none", QuoteRule::none}},
                        "Whether quotes enclose fields, or are ordinary characters")
      ->group("Tables");
  CLI::Option* header = command.add_option("--header-line", hints.header_line, "The line with the columns' names")
                            ->check(CLI::Range(1, INT32_MAX).description(""))
                            ->type_name("N")
                            ->group("Tables");
  command.add_option("--columns", hints.columns, "The columns' names, for a table without a header")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(header)
      ->group("Tables");
  command.add_flag("--allow-short-rows", hints.allow_short_rows, "Take the missing ends of rows as empty")
      ->group("Tables");
}

void add_value_options(CLI::App& command, ValueHints& hints) {
  const auto set_types = [&hints](const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments) {
      const std::size_t equals = assignment.rfind('=');
      const auto* name = std::find(loaded_type_names.begin(), loaded_type_names.end(), assignment.substr(equals + 1));
      if (equals == std::string::npos || name == loaded_type_names.end()) {
        throw illegal_argument("--type [{}] is not FIELD=text, keyword, long, double, boolean or date", assignment);
      }
      hints.types[assignment.substr(0, equals)] = static_cast<LoadedType>(name - loaded_type_names.begin());
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--type", set_types,
                                                     "text, keyword, long, double, boolean or date; may be repeated")
      ->type_name("FIELD=TYPE")
      ->allow_extra_args(false)
      ->group("Values");
  add_choice<DateOrder>(command, "--date-order", hints.date_order,
                        {{"dmy", DateOrder::dmy}, {"mdy", DateOrder::mdy}, {"ymd", DateOrder::ymd}},
                        "Whether 01/02/03 starts with the day, the month or the year")
      ->group("Values");
  add_choice<char>(command, "--decimal", hints.decimal_mark, {{"point", '.'}, {"comma", ','}}, "The decimal mark")
      ->group("Values");
  command
      .add_option_function<std::string>(
          "--time-zone", [&hints](const std::string& id) { hints.zone = TimeZone::parse(id); },
          "Of times that name none, such as Asia/Seoul; by default UTC")
      ->type_name("ZONE")
      ->group("Values");
}

void add_load_command(CLI::App& app) {
  const auto options = std::make_shared<LoadOptions>();
  CLI::App& command = *app.add_subcommand("load", "Load CSV, TSV, NDJSON, JSON arrays or bulk files into an index");
  command.add_option("FILE", options->files, "Files, gzipped or not; - or none is standard input")->type_name("");
  command.add_option("--index", options->index, "The index; it is created if need be")->type_name("NAME");
  command.add_option("--id", options->id_field, "The field with each document's id, so that loading again replaces")
      ->type_name("FIELD");
  command.add_option("--encoding", options->encoding, "Such as utf-8, utf-16, cp949 or windows-1252")
      ->type_name("NAME");
  add_choice<InputFormat>(command, "--format", options->format,
                          {{"table", InputFormat::table}, {"json", InputFormat::json}, {"bulk", InputFormat::bulk}},
                          "What the files are, if their content misleads");
  command.add_option("--rejects", options->rejects_path, "A new file for bad rows; by default NAME.rejects.EXT, here")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--retry-for",
          [options](const std::string& text) { options->patience = parse_duration(text, "--retry-for"); },
          "How long to wait for a server that answers 429; by default 5m")
      ->type_name("TIME");
  add_table_options(command, options->table);
  add_value_options(command, options->values);
  add_server_options(command, options->server);
  command.footer(R"(The exit status is 0 if every row was loaded, and 2 if some were rejected.

Examples:
  troupe load searches.csv --index searches
  troupe load 2020-*.tsv.gz --index searches --date-order dmy --time-zone Europe/Berlin
  zstdcat log.ndjson.zst | troupe load - --index log)");
  command.callback([options] {
    if (options->files.empty() && ::isatty(STDIN_FILENO) == 1)
      throw illegal_argument("name a file to load; see --help");
    if (options->files.empty()) options->files.emplace_back("-");
    if (!load_files(*options)) throw CLI::RuntimeError(status_incomplete);
  });
}

void add_migrate_command(CLI::App& app) {
  const auto options = std::make_shared<MigrateOptions>();
  CLI::App& command = *app.add_subcommand("migrate", "Copy what a running OpenSearch holds into Troupe");
  const auto add_source = [&](const char* flag, std::string& value, const char* kind, const char* help) {
    return command.add_option(flag, value, help)->type_name(kind)->group("Source");
  };
  ServerAddress& source = options->source;
  add_source("--from", source.url, "URL", "The OpenSearch; it is only read")->required();
  add_source("--from-cacert", source.ca_file, "FILE", "The authority to trust for https");
  add_source("--from-user", source.user, "NAME", "The password is asked for, unless TROUPE_FROM_PASSWORD has it");
  add_source("--from-password-file", source.password_file, "FILE", "A file whose first line is the password");
  command
      .add_option("--indices", options->indices, "Only these indices and data streams; * matches, and -NAME excludes")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  CLI::Option* check = command.add_flag("--check", options->check_only, "Only report what would be refused");
  command.add_flag("--skip-refused", options->skip_refused, "Copy the rest even if something is refused")
      ->excludes(check);
  command.add_flag("--first-pass", options->first_pass, "Copy the documents of a source that is still written to")
      ->excludes(check);
  command.add_option("--progress-file", options->progress_path, "Where a later run learns how far this one came")
      ->type_name("FILE")
      ->capture_default_str();
  add_server_options(command, options->target);
  command.footer(R"(The exit status is 0 if all was copied, and 2 if something is refused or a count differs.

Examples:
  troupe migrate --from http://old:9200 --check
  troupe migrate --from https://old:9200 --from-user admin --indices 'shop-*,logs-*')");
  command.callback([options] {
    if (!migrate(*options)) throw CLI::RuntimeError(status_incomplete);
  });
}

void add_query_options(CLI::App& command, QueryOptions& options) {
  command.add_option("INDEX", options.index, "An index, an alias or a pattern")->type_name("")->required();
  command.add_option("-n,--size", options.size, "How many rows")->check(CLI::Range(1, 10'000))->capture_default_str();
  command.add_option("--since", options.since, "From this long ago, such as 1h or 7d, or from a date")
      ->type_name("WHEN");
  command.add_option("--until", options.until, "Up to this long ago, or to the end of a date")->type_name("WHEN");
  command.add_option("--time-zone", options.time_zone, "Of those dates, such as Asia/Seoul; by default UTC")
      ->type_name("ZONE");
  command.add_option("--time-field", options.time_field, "The date for these, if there are several")
      ->type_name("FIELD");
  command.add_flag("--json", options.json, "Print JSON instead of a table");
  add_server_options(command, options.server);
}

void add_search_command(CLI::App& app) {
  const auto options = std::make_shared<SearchCommandOptions>();
  CLI::App& command = *app.add_subcommand("search", "Show the documents that match a query");
  add_query_options(command, *options);
  command.add_option("QUERY", options->query, "Words, \"a phrase\", field:value, AND, OR, NOT; none matches all")
      ->type_name("");
  const auto add_list = [&](const char* flag, std::vector<std::string>& values, const char* kind, const char* help) {
    command.add_option(flag, values, help)->type_name(kind)->delimiter(',')->allow_extra_args(false);
  };
  add_list("--fields", options->fields, "A,B", "The columns to show");
  add_list("--sort", options->sort, "FIELD[:desc]", "Order by these fields, not by relevance");
  command.footer(R"(Examples:
  troupe search searches 'weather AND country:Korea'
  troupe search reviews '"최고의 영화"' --fields rating,review --sort date:desc)");
  command.callback([options] { print_hits(*options); });
}

void add_top_command(CLI::App& app) {
  const auto options = std::make_shared<TopCommandOptions>();
  CLI::App& command = *app.add_subcommand("top", "Rank the values of a field");
  add_query_options(command, *options);
  command.add_option("FIELD", options->field, "The field; text is ranked by whole values")->type_name("")->required();
  command.add_option("--query", options->query, "Count only the documents that match")->type_name("QUERY");
  command.add_option("--sum", options->sum_field, "Rank by the sum of this field, not by count")->type_name("FIELD");
  command.add_option("--distinct", options->distinct_field, "Rank by how many values this field has, such as users")
      ->type_name("FIELD");
  command.add_option("--weight", options->weights, "Multiply a keyword's total; may be repeated")
      ->type_name("KEYWORD=FACTOR")
      ->allow_extra_args(false);
  CLI::Option* files =
      command
          .add_option("--exclude-file", options->exclude_files, "Keywords to leave out, one a line; may be repeated")
          ->type_name("FILE")
          ->allow_extra_args(false);
  command.add_option("--encoding", options->encoding, "Of those files, such as cp949, if it is not detected")
      ->type_name("NAME")
      ->needs(files);
  CLI::Option* decay =
      command.add_option("--half-life", options->half_life, "A search counts half for each such time that has passed")
          ->type_name("TIME");
  command.add_option("--decay-step", options->decay_step, "Round times down to this first, as a summary needs")
      ->type_name("TIME")
      ->needs(decay);
  command.add_flag("--rising", options->rising, "Rank by growth since the period before");
  command.add_flag("--compare", options->compare, "Show each keyword's rank in the period before");
  command.footer(
      R"(--since and --until also take today and yesterday. The period before is as long as the period, and ends
where it starts.

Examples:
  troupe top searches query --since 1h --weight weather=0.5
  troupe top searches query --since today --time-zone Asia/Seoul --distinct user --compare
  troupe top searches query --since 1h --rising --exclude-file banned.txt
  troupe top searches query --sum clicks --query country:Korea --json)");
  command.callback([options] { print_ranking(*options); });
}

}  // namespace

void add_client_commands(CLI::App& app) {
  add_load_command(app);
  add_migrate_command(app);
  add_search_command(app);
  add_top_command(app);
}

}  // namespace troupe

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <memory>
#include <sstream>

#include "cli/certs.hpp"
#include "cli/check.hpp"
#include "cli/client/terminal_text.hpp"
#include "cli/client_commands.hpp"
#include "cli/cluster.hpp"
#include "cli/configuration.hpp"
#include "cli/folders/detach_command.hpp"
#include "cli/folders/folder_summary.hpp"
#include "cli/folders/rebuild_command.hpp"
#include "cli/serve.hpp"
#include "cli/user.hpp"

namespace troupe {
namespace {

void add_serve_command(CLI::App& app) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App* command = app.add_subcommand("serve", "Run a node, until SIGTERM or Ctrl-C");
  const auto add_setting = [&](const std::string& flag, const std::string& setting, const std::string& kind,
                               const std::string& help) {
    const auto assign = [options, setting](const std::string& value) {
      options->settings.push_back(setting + '=' + value);
    };
    command->add_option_function<std::string>(flag, assign, help + " (" + setting + ')')->type_name(kind);
  };
  command->add_option("--config", options->config_path, "A file of settings, each a line KEY = VALUE")
      ->type_name("FILE")
      ->envname("TROUPE_CONFIG");
  command->add_option("--set", options->settings, "A setting of the node or the cluster; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_setting("--port", "http.port", "PORT", "The HTTP port, by default 9200; 0 takes any free one");
  add_setting("--data", "path.data", "DIR", "The folder for the node's data, by default ./data");
  add_setting("--host", "network.host", "IP", "The address to listen on; any but the loopback needs users and TLS");
  add_setting("--users", "security.users_file", "FILE", "Who may do what; see `troupe user`");
  add_setting("--tls-certificate", "http.tls.certificate", "FILE", "Serve HTTPS; see `troupe certs`");
  add_setting("--tls-key", "http.tls.key", "FILE", "The certificate's key");
  add_setting("--etcd", "cluster.etcd", "URL,URL", "Join the cluster that this etcd holds");
  add_setting("--node-name", "node.name", "NAME", "The node's name");
  command->footer("Example:\n  troupe serve --port 9200 --data ./data --set cluster.name=demo");
  command->callback([options] { serve(*options); });
}

void add_consent_flags(CLI::App& command, Consent& consent) {
  command.add_flag("--yes", consent.yes, "Do it; without this, only show what would be done");
  command.add_flag("--accept-data-loss", consent.accepts_data_loss, "Go on even if acknowledged writes may be lost");
}

void add_rebuild_command(CLI::App& cluster) {
  struct Options {
    std::string etcd;
    ServeOptions node;
    std::vector<std::string> folders;
    Consent consent;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command =
      cluster.add_subcommand("rebuild", "Rebuild a lost or stale etcd from stopped nodes' data folders");
  command->add_option("FOLDER", options->folders, "Each node's data folder, or its summary")->required();
  command->add_option("--etcd", options->etcd, "The etcd to write to (cluster.etcd)")->type_name("URL,URL");
  command->add_option("--config", options->node.config_path, "A node's settings, for etcd, cluster.name and TLS")
      ->type_name("FILE")
      ->envname("TROUPE_CONFIG");
  command->add_option("--set", options->node.settings, "One such setting; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_consent_flags(*command, options->consent);
  command->footer("Example:\n  troupe cluster rebuild --etcd http://127.0.0.1:2379 node-1 node-2 node-3.summary");
  command->callback([options] {
    if (!options->etcd.empty()) options->node.settings.push_back("cluster.etcd=" + options->etcd);
    rebuild_etcd(read_configuration(options->node.config_path, options->node.settings), options->folders,
                 options->consent);
  });
}

void add_summarize_command(CLI::App& cluster) {
  const auto folder = std::make_shared<std::string>();
  const auto file = std::make_shared<std::string>();
  CLI::App* command = cluster.add_subcommand("summarize", "Put what `rebuild` needs of a data folder in a small file");
  command->add_option("FOLDER", *folder, "A stopped node's data folder")->required();
  command->add_option("--out", *file, "The file to write")->type_name("FILE")->required();
  command->footer("Example:\n  troupe cluster summarize /var/lib/troupe --out node-3.summary");
  command->callback([folder, file] { write_summary_file(*folder, *file); });
}

void add_detach_command(CLI::App& cluster) {
  const auto folder = std::make_shared<std::string>();
  const auto consent = std::make_shared<Consent>();
  CLI::App* command = cluster.add_subcommand("detach", "Make a stopped node's data folder that of a single node");
  command->add_option("FOLDER", *folder, "The data folder")->required();
  add_consent_flags(*command, *consent);
  command->footer("Example:\n  troupe cluster detach /var/lib/troupe --yes");
  command->callback([folder, consent] { detach_folder(*folder, *consent); });
}

void add_cluster_command(CLI::App& app) {
  const auto options = std::make_shared<ClusterOptions>();
  CLI::App* command =
      app.add_subcommand("cluster", "Run several nodes, or repair their cluster")->require_subcommand(1);
  CLI::App* up = command->add_subcommand("up", "Run etcd and nodes on 127.0.0.1, until SIGTERM or Ctrl-C");
  up->add_option("--nodes", options->nodes, "How many nodes")->check(CLI::Range(1, 100))->capture_default_str();
  up->add_option("--port", options->port, "The first node's HTTP port; 0 takes any free ones")
      ->check(CLI::Range(0, 65000))
      ->capture_default_str();
  up->add_option("--data", options->data_path, "The folder for all data and logs")->capture_default_str();
  up->add_option("--set", options->settings, "A setting for every node; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  for (CLI::App* shown : {command, up}) shown->footer("Example:\n  troupe cluster up --nodes 3 --data ./cluster");
  up->callback([options] { cluster_up(*options); });
  add_rebuild_command(*command);
  add_summarize_command(*command);
  add_detach_command(*command);
}

void add_user_command(CLI::App& app) {
  const auto options = std::make_shared<UserOptions>();
  CLI::App* command = app.add_subcommand("user", "Change a users file; running nodes follow it")->require_subcommand(1);
  const auto add_action = [&](const std::string& name, const std::string& help, void (*action)(const UserOptions&),
                              const std::string& example) {
    CLI::App* sub = command->add_subcommand(name, help)->callback([options, action] { action(*options); });
    sub->footer("Example:\n  " + example);
    sub->add_option("--file", options->file, "The users file")->capture_default_str();
    if (action != list_users) sub->add_option("name", options->name, "The user's name")->required();
    return sub;
  };
  CLI::App* add = add_action("add", "Add or replace a user; the password is asked for, or read from standard input",
                             add_user, "troupe user add shipper --write 'logs-*' --file users.json");
  const auto add_right = [&](const std::string& flag, std::vector<std::string>& patterns, const std::string& help) {
    add->add_option(flag, patterns, help)->type_name("PATTERNS")->delimiter(',')->allow_extra_args(false);
  };
  add_right("--read", options->patterns[0], "Indices that the user may search and read");
  add_right("--write", options->patterns[1], "Indices whose documents the user may change too");
  add_right("--admin", options->patterns[2],
            "Indices that the user may create, set up and delete too; with '*', all else");
  add_action("remove", "Remove a user", remove_user, "troupe user remove shipper");
  add_action("list", "Show the users and their rights", list_users, "troupe user list --file users.json");
  command->footer("Example:\n  troupe user add admin --admin '*'");
}

void add_certs_command(CLI::App& app) {
  const auto options = std::make_shared<CertsOptions>();
  CLI::App* command = app.add_subcommand("certs", "Make a certificate authority, and a certificate for each node");
  command->add_option("nodes", options->nodes, "A node's host names and addresses, with commas between")
      ->capture_default_str();
  command->add_option("--out", options->folder, "The folder; an authority that is there is used")
      ->capture_default_str();
  command->add_option("--days", options->days, "How long the nodes' certificates last")
      ->check(CLI::Range(1, 3650))
      ->capture_default_str();
  command->footer("Example:\n  troupe certs search.example.org,192.0.2.7 --out certs");
  command->callback([options] { make_certificates(*options); });
}

void add_check_command(CLI::App& app) {
  const auto folder = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("check", "Verify every file of a stopped node's data folder");
  command->add_option("DIR", *folder, "The data folder")->required();
  command->footer("Example:\n  troupe check ./data");
  command->callback([folder] {
    if (!check_data_folder(*folder)) throw CLI::RuntimeError(1);
  });
}

}  // namespace
}  // namespace troupe

int main(int argc, char** argv) {
  CLI::App app("Troupe, a search server that speaks OpenSearch's REST API", "troupe");
  app.set_version_flag("--version", TROUPE_VERSION);
  app.require_subcommand(1);
  troupe::add_serve_command(app);
  troupe::add_client_commands(app);
  troupe::add_cluster_command(app);
  troupe::add_user_command(app);
  troupe::add_certs_command(app);
  troupe::add_check_command(app);
  app.footer("Example:\n  troupe serve &\n  troupe load searches.csv --index searches\n  troupe top searches query");
  try {
    CLI11_PARSE(app, argc, argv);
    return 0;
  } catch (const std::exception& failure) {
    // A message may quote a file or a server.
    std::fputs("troupe: ", stderr);
    std::istringstream lines(failure.what());
    for (std::string line; std::getline(lines, line);) std::fprintf(stderr, "%s\n", troupe::printable(line).c_str());
    return 1;
  }
}

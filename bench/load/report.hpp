#pragma once

#include <string>
#include <vector>

#include "bench/load/results.hpp"

namespace troupe::bench {

/// Headings, then a line for each row and server. With two servers, the second's lines say how they compare.
using Table = std::vector<std::vector<std::string>>;
Table make_table(const Outcome& outcome);
/// The outcome of each check, and the first error of each row that had any.
std::vector<std::string> make_notes(const Outcome& outcome);
/// Headings, then a line for each scenario and each server that it compares with the first; empty if there is none.
Table make_summary(const std::vector<Outcome>& outcomes);

std::string text_report(const Outcome& outcome);
std::string text_summary(const std::vector<Outcome>& outcomes);
Json json_report(const std::vector<Outcome>& outcomes);
/// One page that needs no other file.
std::string html_report(const std::vector<Outcome>& outcomes, const std::string& command);

}  // namespace troupe::bench

#include "search/script/library/text/format_specifier.hpp"

namespace troupe::painless {

std::string format_time(const FormatSpecifier& specifier, Value /*value*/, const Locale& /*locale*/,
                        Machine& /*machine*/) {
  fail("unsupported_operation_exception", fmt::format("the conversion [{}] is not supported", specifier.text));
}

}  // namespace troupe::painless

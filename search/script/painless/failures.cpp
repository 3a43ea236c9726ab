#include "search/script/painless/failures.hpp"

namespace troupe::painless {

void fail(const ErrorKind& kind, std::string_view reason) { throw kind("{}", reason); }

}  // namespace troupe::painless

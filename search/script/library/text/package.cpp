#include "search/script/library/enumerator.hpp"
#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

std::span<const Builtin> string_builtins();
std::span<const Builtin> string_search_builtins();
std::span<const Builtin> string_case_builtins();
std::span<const Builtin> string_format_builtins();
std::span<const Builtin> message_format_builtins();
std::span<const Builtin> character_builtins();
std::span<const Builtin> locale_builtins();
Package builder_package();
Package pattern_package();
Package matcher_package();
Package normalizer_package();
Package tokenizer_package();
Package encoding_package();
Package uuid_package();

Package text_package() {
  Package all{{string_builtins(), string_search_builtins(), string_case_builtins(), string_format_builtins(),
               message_format_builtins(), character_builtins(), locale_builtins(), enum_methods()},
              {&Locale::object_class}};
  for (const Package& part : {builder_package(), pattern_package(), matcher_package(), normalizer_package(),
                              tokenizer_package(), encoding_package(), uuid_package()}) {
    all.tables.insert(all.tables.end(), part.tables.begin(), part.tables.end());
    all.classes.insert(all.classes.end(), part.classes.begin(), part.classes.end());
  }
  return all;
}

}  // namespace troupe::painless

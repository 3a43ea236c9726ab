#include "search/script/library/library.hpp"

#include <absl/strings/ascii.h>

#include <map>
#include <string>

#include "base/glob.hpp"
#include "search/script/library/text/text_builder.hpp"
#include "search/script/painless/document_fields.hpp"
#include "search/script/painless/exceptions.hpp"

namespace troupe::painless {
namespace {

struct Library {
  Library() {
    Package core{
        {field_builtins(), term_frequency_builtins(), score_builtins(), moving_function_builtins(), object_builtins()},
        exception_classes()};
    core.classes.insert(core.classes.end(),
                        {&BytesRef::object_class, &FieldLookup::object_class, &ExplanationHolder::object_class});
    for (const ObjectClass* known : field_values_classes()) core.classes.push_back(known);
    const Package packages[] = {
        text_package(), number_package(), time_package(), collection_package(), stream_package(), tool_package(), core};
    for (const Package& package : packages)
      classes.insert(classes.end(), package.classes.begin(), package.classes.end());
    for (const Package& package : packages) {
      for (const auto table : package.tables) {
        for (const Builtin& builtin : table) add(builtin);
      }
    }
    for (const ObjectClass* known : classes) {
      class_names.emplace(known->spelling());
      for (const std::string& supertype : split_list(known->supertypes, ' ')) class_names.insert(supertype);
    }
  }

  void add(const Builtin& builtin) {
    builtins.push_back(&builtin);
    for (const std::string& signature : split_list(builtin.signatures, '|')) {
      if (builtin.receivers.types == no_receiver && builtin.receivers.classes.empty()) {
        functions[signature] = &builtin;
        if (const std::size_t dot = signature.rfind('.'); dot != std::string::npos && !signature.starts_with("new ")) {
          class_names.insert(signature.substr(0, dot));
        }
        continue;
      }
      bind(methods[signature], builtin);
      const std::size_t prefix = signature.starts_with("get") ? 3 : signature.starts_with("is") ? 2 : 0;
      if (prefix == 0 || !signature.ends_with("/0") || !absl::ascii_isupper(signature[prefix])) continue;
      std::string name = signature.substr(prefix, signature.size() - prefix - 2);
      name[0] = absl::ascii_tolower(name[0]);
      bind(getters[name], builtin);
    }
  }

  void bind(Method& method, const Builtin& builtin) const {
    for (const std::string& receiver : split_list(builtin.receivers.classes, ' ')) {
      for (const ObjectClass* known : classes) {
        if (known->is_a(receiver)) method.by_class.emplace_back(known, &builtin);
      }
    }
    for (std::size_t type = 0; type < method.by_receiver.size(); ++type) {
      if ((builtin.receivers.types >> type & 1) != 0 && method.by_receiver[type] == nullptr)
        method.by_receiver[type] = &builtin;
    }
  }

  std::vector<const Builtin*> builtins;
  std::vector<const ObjectClass*> classes;
  std::set<std::string, std::less<>> class_names;
  std::map<std::string, const Builtin*, std::less<>> functions;
  std::map<std::string, Method, std::less<>> methods;
  std::map<std::string, Method, std::less<>> getters;
};

const Library& library() {
  static const Library instance;
  return instance;
}

}  // namespace

const Builtin* Method::of_object(Value receiver) const {
  if (is_object(receiver.type)) {
    const ObjectClass* wanted = &receiver.as<Object>().java_class();
    for (const auto& [known, builtin] : by_class) {
      if (known == wanted) return builtin;
    }
  }
  return of(receiver.type);
}

std::vector<const Builtin*> Method::candidates(const Class& owner) const {
  std::vector<const Builtin*> found;
  for (std::size_t type = 0; type < by_receiver.size(); ++type) {
    if ((owner.instances >> type & 1) != 0 && by_receiver[type] != nullptr) found.push_back(by_receiver[type]);
  }
  for (const auto& [known, builtin] : by_class) {
    if (owner.instances == object_types || known->is_a(owner.spelling)) found.push_back(builtin);
  }
  return found;
}

const std::vector<const Builtin*>& all_builtins() { return library().builtins; }

const std::set<std::string, std::less<>>& library_class_names() { return library().class_names; }

const Builtin* find_builtin(std::string_view signature) {
  const auto found = library().functions.find(signature);
  return found == library().functions.end() ? nullptr : found->second;
}

const Method* find_method(std::string_view signature) {
  const auto found = library().methods.find(signature);
  return found == library().methods.end() ? nullptr : &found->second;
}

const Method* find_getter(std::string_view name) {
  const auto found = library().getters.find(name);
  return found == library().getters.end() ? nullptr : &found->second;
}

std::string_view Call::text(std::size_t index) const {
  Value value = arguments[index];
  if (value.type != Type::string) {
    auto* builder = object_if<TextBuilder>(value);
    if (builder == nullptr) fail_cast(value, "java.lang.String");
    value = Value::of_text(builder->text(heap(), meter()));
  }
  meter().spend(value.size / 64);
  return value.text();
}

List& as_list(Value collection, Machine& machine) {
  if (collection.type == Type::list) return collection.as<List>();
  auto& list = make_list(machine.heap).as<List>();
  list.items.reserve(as_collection(collection).size());
  as_collection(collection).each([&](Value item) { list.items.push_back(item); }, machine.meter);
  return list;
}

List& Call::list(std::size_t index) const { return as_list(arguments[index], machine); }

}  // namespace troupe::painless

#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/hash_tables.hpp"
#include "cli/schema/field_profile.hpp"

namespace troupe {

/// The profiles of all fields of a file, in the order in which they first appear.
class FileProfile {
 public:
  struct Field {
    /// With dots between the names of objects.
    std::string path;
    FieldProfile profile;
  };

  /// Adds the field if it is new. Throws if there are far more than an index takes.
  FieldProfile& field(const std::string& path);
  /// Adds a document's values. What is not JSON adds those before its fault.
  void add_document(const std::string& json, std::uint64_t line);

  const std::deque<Field>& fields() const { return fields_; }

  /// For messages.
  std::string file_name;
  /// Of a table; 0 for JSON.
  char delimiter = 0;

 private:
  std::deque<Field> fields_;
  HashMap<std::string, std::size_t> places_;
};

}  // namespace troupe

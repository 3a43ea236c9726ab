#pragma once

// How a struct becomes a CAF message. Within a process it is moved, never serialised.

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/atom.hpp>
#include <caf/error.hpp>
#include <caf/sec.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.hpp"

namespace troupe {

using SliceAtom = caf::atom_constant<caf::atom("slice")>;
using WakeAtom = caf::atom_constant<caf::atom("wake")>;
using AlarmAtom = caf::atom_constant<caf::atom("alarm")>;
using CancelAtom = caf::atom_constant<caf::atom("cancel")>;

/// A message's msgpack form. Defined in actors/runtime/wire.hpp, and instantiated once for each message by
/// TROUPE_DEFINE_WIRE, because msgpack is slow to compile.
template <class T>
struct Wire {
  static std::string encode(const T& message);
  static T decode(std::string_view bytes);
};

template <class Inspector, class T>
typename Inspector::result_type inspect_wire(Inspector& inspector, T& message) {
  if constexpr (!std::is_same_v<typename Inspector::result_type, caf::error>) {
    return inspector(0);  // CAF's log shows no contents.
  } else if constexpr (Inspector::reads_state) {
    const std::string packed = Wire<T>::encode(message);
    std::vector<char> bytes(packed.begin(), packed.end());  // The one container that CAF copies in bulk.
    return inspector(bytes);
  } else {
    std::vector<char> bytes;
    if (caf::error failure = inspector(bytes)) return failure;
    try {
      message = Wire<T>::decode({bytes.data(), bytes.size()});
      return caf::none;
    } catch (const Error&) {
      return caf::sec::invalid_argument;
    }
  }
}

}  // namespace troupe

/// In namespace troupe: `Type`, which has TROUPE_FIELDS, is a message that can cross to another process.
#define TROUPE_WIRE_MESSAGE(Type)                                                                      \
  template <class Inspector>                                                                           \
  typename Inspector::result_type inspect(Inspector& inspector, std::type_identity_t<Type>& message) { \
    return inspect_wire(inspector, message);                                                           \
  }

/// Outside any namespace: `Type` is a message that never leaves its process, and so may hold pointers.
#define TROUPE_LOCAL_MESSAGE(Type) CAF_ALLOW_UNSAFE_MESSAGE_TYPE(Type)

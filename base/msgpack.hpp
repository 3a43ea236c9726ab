#pragma once

// Slow to compile: include it in source files only.

#include <chrono>
#include <msgpack.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/error.hpp"
#include "base/fields.hpp"
#include "base/json.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are msgpack's customisation points.
namespace msgpack {
MSGPACK_API_VERSION_NAMESPACE(MSGPACK_DEFAULT_API_NS) {
  namespace adaptor {

  /// A struct with TROUPE_FIELDS is the array of its fields.
  template <troupe::HasFields T>
  struct pack<T, void> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, const T& value) const {
      out.pack_array(std::tuple_size_v<decltype(value.fields())>);
      std::apply([&](const auto&... field) { (out.pack(field), ...); }, value.fields());
      return out;
    }
  };

  template <troupe::HasFields T>
  struct convert<T, void> {
    const msgpack::object& operator()(const msgpack::object& in, T& value) const {
      if (in.type != type::ARRAY) throw type_error();
      std::uint32_t next = 0;
      [[maybe_unused]] const auto read = [&](auto& field) {
        if (next < in.via.array.size) in.via.array.ptr[next++].convert(field);
      };
      std::apply([&](auto&... field) { (read(field), ...); }, value.fields());
      return in;
    }
  };

  /// An enumerator is its number.
  template <class T>
  struct pack<T, std::enable_if_t<std::is_enum_v<T>>> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, T value) const {
      return out.pack(static_cast<std::int64_t>(value));
    }
  };

  template <class T>
  struct convert<T, std::enable_if_t<std::is_enum_v<T>>> {
    const msgpack::object& operator()(const msgpack::object& in, T& value) const {
      value = static_cast<T>(in.as<std::int64_t>());
      return in;
    }
  };

  /// A duration is its count.
  template <class Count, class Unit>
  struct pack<std::chrono::duration<Count, Unit>, void> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, std::chrono::duration<Count, Unit> value) const {
      return out.pack(value.count());
    }
  };

  template <class Count, class Unit>
  struct convert<std::chrono::duration<Count, Unit>, void> {
    const msgpack::object& operator()(const msgpack::object& in, std::chrono::duration<Count, Unit>& value) const {
      value = std::chrono::duration<Count, Unit>(in.as<Count>());
      return in;
    }
  };

  /// A variant is its index, then its value unless that is `std::monostate`.
  template <class... Ts>
  struct pack<std::variant<Ts...>, void> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, const std::variant<Ts...>& value) const {
      out.pack_array(2).pack(value.index());
      return std::visit(
          [&]<class T>(const T& held) -> packer<Stream>& {
            if constexpr (std::is_same_v<T, std::monostate>) {
              return out.pack_nil();
            } else {
              return out.pack(held);
            }
          },
          value);
    }
  };

  template <class... Ts>
  struct convert<std::variant<Ts...>, void> {
    const msgpack::object& operator()(const msgpack::object& in, std::variant<Ts...>& value) const {
      if (in.type != type::ARRAY || in.via.array.size != 2) throw type_error();
      const auto wanted = in.via.array.ptr[0].as<std::size_t>();
      if (wanted >= sizeof...(Ts)) throw type_error();
      std::size_t index = 0;
      const auto read = [&]<class T>(std::type_identity<T>) {
        if (index++ != wanted) return;
        [[maybe_unused]] T& held = value.template emplace<T>();
        if constexpr (!std::is_same_v<T, std::monostate>) in.via.array.ptr[1].convert(held);
      };
      (read(std::type_identity<Ts>()), ...);
      return in;
    }
  };

  /// JSON travels as its text.
  template <>
  struct pack<troupe::Json> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, const troupe::Json& value) const {
      return out.pack(value.dump());
    }
  };

  template <>
  struct convert<troupe::Json> {
    const msgpack::object& operator()(const msgpack::object& in, troupe::Json& value) const {
      value = troupe::Json::parse(in.as<std::string_view>());
      return in;
    }
  };

  }  // namespace adaptor
}
}  // namespace msgpack
// NOLINTEND(readability-identifier-naming)

namespace troupe {

/// Appends `value` to `out`.
template <class T>
void pack_into(std::string& out, const T& value) {
  struct Sink {
    std::string& out;
    void write(const char* bytes, std::size_t size) {
      // The few members after a large one would otherwise have it moved.
      constexpr std::size_t slack = 256;
      if (size > out.capacity()) out.reserve(out.size() + size + slack);
      out.append(bytes, size);
    }
  } sink{out};
  msgpack::pack(sink, value);
}

template <class T>
std::string pack(const T& value) {
  std::string out;
  pack_into(out, value);
  return out;
}

/// Throws an `Error` if `bytes` hold no `T`. A `std::string_view` in the result refers to `bytes`.
template <class T>
T unpack(std::string_view bytes) {
  try {
    // No container can have more items than there are bytes, whatever its header claims.
    const std::size_t most = bytes.size();
    const auto in_place = [](msgpack::type::object_type, std::size_t, void*) { return true; };
    const auto handle = msgpack::unpack(bytes.data(), bytes.size(), in_place, nullptr,
                                        msgpack::unpack_limit(most, most, most, most, most, Json::max_depth));
    T value{};
    handle.get().convert(value);
    return value;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    throw Error(500, "serialization_exception", failure.what());
  }
}

}  // namespace troupe

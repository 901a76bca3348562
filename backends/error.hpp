// The one exception type. A message names the file or setting, the cause and, if any, the cure.
//
// Messages and warnings write a setting as `offset-u`, or with a value as `arc=360`. Each client
// spells that in its own way: the command line prints --offset-u and --arc 360.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace triptych {

class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    bad_input,    // The request or its files are at fault.
    unsupported,  // The request is valid, but beyond this device or build.
    failure,      // Something that should have worked did not.
    device_lost,  // A failure after which the device is of no more use to this process.
    cancelled,    // The client has asked to stop.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

inline Error bad_input(const std::string& message) {
  return {Error::Kind::bad_input, message};
}
inline Error unsupported(const std::string& message) {
  return {Error::Kind::unsupported, message};
}
inline Error failure(const std::string& message) {
  return {Error::Kind::failure, message};
}

// The exception that is being handled, of whatever type, as an Error.
Error current_error();

// Calls `work`, and puts the file or setting that it concerns in front of any error.
template <class Work>
auto within(const std::string& context, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.kind(), context + ": " + error.what());
  }
}

}  // namespace triptych

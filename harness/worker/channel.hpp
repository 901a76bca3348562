// One end of a socket that carries whole messages between a worker and its parent.
#pragma once

#include <optional>

#include "harness/measure/json.hpp"
#include "harness/system/file.hpp"

namespace triptych {

using Message = nlohmann::json;

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // If the other end has closed, the message is dropped and the next receive() returns nothing.
  void send(const Message& message) const;
  // Whether receive() has something to return within that time.
  [[nodiscard]] bool is_ready_within(int milliseconds) const;
  // Returns nothing once the other end has closed.
  [[nodiscard]] std::optional<Message> receive() const;
  void close() { socket_ = Descriptor(); }

 private:
  [[nodiscard]] bool receive_bytes(std::span<std::byte> bytes) const;

  Descriptor socket_;
};

}  // namespace triptych

// A message is its length, and then CBOR, which unlike JSON's text keeps NaN and any bytes in a
// name.
#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cstring>

namespace triptych {

void Channel::send(const Message& message) const {
  std::vector<std::uint8_t> bytes(sizeof(std::size_t));
  Message::to_cbor(message, bytes);
  const std::size_t length = bytes.size() - sizeof(length);
  std::memcpy(bytes.data(), &length, sizeof(length));
  for (std::span rest(bytes); !rest.empty();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    rest = rest.subspan(sent);
  }
}

bool Channel::is_ready_within(int milliseconds) const {
  pollfd watched{.fd = socket_.get(), .events = POLLIN};
  return poll(&watched, 1, milliseconds) > 0;
}

std::optional<Message> Channel::receive() const {
  std::size_t length = 0;
  if (!receive_bytes(std::as_writable_bytes(std::span(&length, 1)))) return std::nullopt;
  std::vector<std::uint8_t> bytes(length);
  if (!receive_bytes(std::as_writable_bytes(std::span(bytes)))) return std::nullopt;
  return Message::from_cbor(bytes);
}

bool Channel::receive_bytes(std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t received = TEMP_FAILURE_RETRY(recv(socket_.get(), bytes.data(), bytes.size(), 0));
    if (received <= 0) return false;
    bytes = bytes.subspan(received);
  }
  return true;
}

}  // namespace triptych

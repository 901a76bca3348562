// The variants that `run` may use, fastest first: at most one per backend, which must have the
// given knobs. Each backend is opened only when it is needed.
#pragma once

#include <deque>
#include <string>

#include "harness/runner/session.hpp"

namespace triptych {

// A backend is opened only when its turn comes.
class VariantChoice {
 public:
  explicit VariantChoice(Session& session);

  // Throws `bad_input` if there is none.
  const Variant& first();
  // Null after the last. Software OpenGL can do nothing that cpu cannot, and so is left out.
  const Variant* next();

 private:
  bool has_given_knobs(const Variant& variant);

  Session& session_;
  Settings settings_;
  std::deque<Backend> backends_{Backend::cuda, Backend::gl, Backend::cpu};
  const Variant* in_software_ = nullptr;
  std::string obstacle_;  // why the last variant was skipped
};

// The remark that a variant cannot take the problem, and that `next` will try.
std::string choice_goes_on(const Variant& variant, const std::string& reason, const Variant& next);

}  // namespace triptych

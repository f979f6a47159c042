// A yes, or a no with its reason, which dumps and `hlo2cpp inspect` show.
#ifndef HLO2CPP_COMPILER_COST_DECISION_H_
#define HLO2CPP_COMPILER_COST_DECISION_H_

#include <string>
#include <utility>

#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

class Decision {
 public:
  static Decision Yes() { return {true, ""}; }
  // Takes what message::Compose does. With no parts, the question was not worth asking.
  template <typename... Parts>
  static Decision No(const Parts&... parts) {
    return {false, message::Compose(parts...)};
  }

  explicit operator bool() const { return is_yes_; }
  const std::string& reason() const { return reason_; }

 private:
  Decision(bool is_yes, std::string reason) : is_yes_(is_yes), reason_(std::move(reason)) {}

  bool is_yes_;
  std::string reason_;
};

// An op as the user knows it, in quotes: 'encoder/attention/exp.1'.
inline std::string Label(const Instruction& op) {
  const std::string& scope = op.origin.scope;
  return message::Compose(message::Quoted{scope.empty() ? op.name() : scope + "/" + op.name()});
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COST_DECISION_H_

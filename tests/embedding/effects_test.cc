// Bound functions with side effects run each time, and in order.
#include "effects.h"

#include <gmock/gmock.h>

#include <vector>

int Note(const hlo2cpp_call* call) {
  auto& notes = *static_cast<std::vector<int32_t>*>(call->user_data);
  notes.push_back(*static_cast<const int32_t*>(call->args[0]));
  return call->num_args == 1 && call->num_results == (notes.size() == 3 ? 1 : 0) ? 0 : 1;
}

namespace {

std::vector<int32_t> NotesOf(int32_t count) {
  std::vector<int32_t> notes;
  effects::Options options = effects_default_options();
  options.user_data = &notes;
  int32_t result = -1;
  EXPECT_EQ(effects::Model(options).Run({count}, {result}), EFFECTS_OK);
  EXPECT_EQ(result, count);
  return notes;
}

TEST(SideEffects, AreNeitherDroppedNorMergedNorMoved) {
  using testing::ElementsAre;
  EXPECT_THAT(NotesOf(3), ElementsAre(3, 3, -3, 7, 7, 7, 103, 102, 101, 100, 7, 7, 3));
  EXPECT_THAT(NotesOf(0), ElementsAre(0, 0, 0, 100, 7, 7));
}

}  // namespace

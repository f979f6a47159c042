// Three ranks run this together. The models are for two.
#include <gmock/gmock.h>
#include <mpi.h>

#include <array>

#include "ledger.h"
#include "stranger.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Triple = std::array<float, 3>;

int RankIn(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

class Instances : public testing::Test {
 protected:
  // The pair is the world's ranks 2 and 1, in that order.
  void SetUp() override {
    const int in_world = RankIn(MPI_COMM_WORLD);
    MPI_Comm_split(MPI_COMM_WORLD, in_world == 0 ? MPI_UNDEFINED : 0, -in_world, &pair_);
    if (pair_ == MPI_COMM_NULL) GTEST_SKIP();
    rank_ = RankIn(pair_);
    rates_.fill(static_cast<float>(rank_ + 1));
  }
  void TearDown() override {
    if (pair_ != MPI_COMM_NULL) MPI_Comm_free(&pair_);
  }

  template <typename Options>
  Options Filled(Options options) {
    options.communicator = pair_;
    options.weights = &weight_;
    options.num_weights = 1;
    options.error = error_;
    options.error_size = sizeof(error_);
    return options;
  }

  MPI_Comm pair_ = MPI_COMM_NULL;
  int rank_ = 0;
  Triple rates_ = {};
  const void* weight_ = rates_.data();
  char error_[256] = {};
  ledger_instance* instance_ = nullptr;
};

TEST_F(Instances, FunctionsShareStateAndEachRankHasItsOwnWeights) {
  const ledger_options options = Filled(ledger_default_options());
  ASSERT_EQ(ledger_create_with(&options, &instance_), LEDGER_OK) << error_;
  const Triple amounts = rank_ == 0 ? Triple{1, 2, 3} : Triple{10, 20, 30};
  Triple got = {-1, -1, -1};
  const void* args[] = {amounts.data()};
  void* results[] = {got.data()};
  EXPECT_EQ(ledger_run_deposit(instance_, args, 1, nullptr, 0), LEDGER_OK);
  EXPECT_EQ(ledger_run_rotate(instance_, args, 1, results, 1), LEDGER_OK);
  EXPECT_EQ(got, rank_ == 0 ? (Triple{10, 20, 30}) : Triple{});
  EXPECT_EQ(ledger_run_deposit(instance_, args, 1, nullptr, 0), LEDGER_OK);
  EXPECT_EQ(ledger_read_state(instance_, 0, got.data(), sizeof(got)), LEDGER_OK);
  EXPECT_THAT(got, ElementsAre(42, 84, 126));
  ledger_destroy(instance_);
}

TEST_F(Instances, TheCallersOwnMessagesAreLeftAlone) {
  const ledger_options options = Filled(ledger_default_options());
  ASSERT_EQ(ledger_create_with(&options, &instance_), LEDGER_OK) << error_;
  int own = rank_, other = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&other, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, pair_, &request);
  Triple x = {1, 2, 3}, y = {};
  const void* args[] = {x.data()};
  void* results[] = {y.data()};
  EXPECT_EQ(ledger_run_rotate(instance_, args, 1, results, 1), LEDGER_OK);
  MPI_Send(&own, 1, MPI_INT, 1 - rank_, 0, pair_);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(other, 1 - rank_);
  ledger_destroy(instance_);
}

TEST_F(Instances, DifferentModulesAreNamedOnEveryRank) {
  if (rank_ == 0) {
    const ledger_options options = Filled(ledger_default_options());
    EXPECT_EQ(ledger_create_with(&options, &instance_), LEDGER_DIFFERENT_MODULES);
  } else {
    const stranger_options options = Filled(stranger_default_options());
    stranger_instance* other = nullptr;
    EXPECT_EQ(stranger_create_with(&options, &other), STRANGER_DIFFERENT_MODULES);
  }
  EXPECT_EQ(instance_, nullptr);
  EXPECT_THAT(error_, HasSubstr("ranks 0 and 1 were built from different modules"));
}

TEST_F(Instances, OneRanksFailureReachesTheOther) {
  ledger_options options = Filled(ledger_default_options());
  char arena[8];
  if (rank_ == 1) options.arena = arena;
  EXPECT_EQ(ledger_create_with(&options, &instance_),
            rank_ == 1 ? LEDGER_ARENA_TOO_SMALL : LEDGER_ANOTHER_RANK_FAILED);
  EXPECT_EQ(instance_, nullptr);
  EXPECT_THAT(error_, HasSubstr(rank_ == 1 ? "the arena is too small"
                                           : "rank 1 could not make its instance: the arena"));
}

TEST_F(Instances, SoDoesAWeightThatOnlyTheClassCanSeeIsWrong) {
  ledger::Weights weights;
  weights.rates = {rates_.data(), rank_ == 0 ? size_t{2} : size_t{3}};
  const ledger::Model model(weights, Filled(ledger_default_options()));
  EXPECT_EQ(model.status(), rank_ == 0 ? LEDGER_WRONG_SIZE : LEDGER_ANOTHER_RANK_FAILED);
}

TEST(World, HasTheWrongNumberOfRanks) {
  char error[128];
  ledger_options options = ledger_default_options();
  options.error = error;
  options.error_size = sizeof(error);
  ledger_instance* instance = nullptr;
  EXPECT_EQ(ledger_create_with(&options, &instance), LEDGER_WRONG_RANK_COUNT);
  EXPECT_STREQ(error, "the model is for 2 ranks, but the communicator has 3");
  options.communicator = MPI_COMM_NULL;
  EXPECT_EQ(ledger_create_with(&options, &instance), LEDGER_INVALID_OPTIONS);
}

TEST(Shards, FollowTheModulesOrderOfDevices) {
  ledger_shard shard;
  ASSERT_EQ(ledger_deposit_arg_shard(0, /*rank=*/0, &shard), LEDGER_OK);
  EXPECT_THAT(shard.global_dims, ElementsAre(3, 2));
  EXPECT_THAT(shard.start, ElementsAre(0, 1));
  EXPECT_THAT(shard.dims, ElementsAre(3, 1));
  ASSERT_EQ(ledger_weight_shard(0, 1, &shard), LEDGER_OK);
  EXPECT_EQ(shard.start[0], 3);
  ASSERT_EQ(ledger_state_shard(0, 1, &shard), LEDGER_OK);
  EXPECT_EQ(shard.start[0], 0);
  EXPECT_EQ(ledger_deposit_arg_shard(0, 2, &shard), LEDGER_NO_SUCH_SHARD);
  EXPECT_EQ(ledger_deposit_arg_shard(1, 0, &shard), LEDGER_NO_SUCH_SHARD);
  EXPECT_EQ(ledger_rotate_arg_shard(0, 0, &shard), LEDGER_NO_SUCH_SHARD);
}

TEST(Shards, OfASparseResultAreThoseOfItsMatrix) {
  static_assert(LEDGER_SPREAD_SPARSE_MATRIX_NONZEROS == 2);
  ledger_shard shard;
  ASSERT_EQ(ledger_spread_result_shard(0, /*rank=*/1, &shard), LEDGER_OK);
  EXPECT_THAT(shard.global_dims, ElementsAre(3, 4));
  EXPECT_THAT(shard.start, ElementsAre(0, 2));
}

bool IsRefusedOutsideMpi() {
  ledger_instance* instance = nullptr;
  return ledger_create_with(nullptr, &instance) == LEDGER_MPI_NOT_INITIALIZED;
}

}  // namespace

int main(int argc, char** argv) {
  const bool was_refused = IsRefusedOutsideMpi();
  MPI_Init(&argc, &argv);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return was_refused && IsRefusedOutsideMpi() ? status : 1;
}

// Threads, and their sleep. <thread>, <mutex> and <condition_variable> are slow to compile, and
// report failure by throwing.
#ifndef HLO2CPP_RUNTIME_SYSTEM_THREADS_H_
#define HLO2CPP_RUNTIME_SYSTEM_THREADS_H_

#if defined(_WIN32)
#include <windows.h>
#endif
#if !defined(_WIN32) && !defined(HLO2CPP_NO_THREADS)
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#endif

#include <cstdint>

namespace hlo2cpp::runtime {

#if defined(HLO2CPP_NO_THREADS)
#elif defined(_WIN32)

class Thread {
 public:
  template <void (*kMain)(void*)>
  bool Start(void* argument) {
    handle_ = CreateThread(nullptr, 0, Main<kMain>, argument, 0, nullptr);
    return handle_ != nullptr;
  }
  void Join() const {
    WaitForSingleObject(handle_, INFINITE);
    CloseHandle(handle_);
  }

 private:
  template <void (*kMain)(void*)>
  static DWORD WINAPI Main(void* argument) {
    kMain(argument);
    return 0;
  }

  HANDLE handle_ = nullptr;
};

// A mutex and its condition variable.
class Monitor {
 public:
  void Lock() { AcquireSRWLockExclusive(&lock_); }
  void Unlock() { ReleaseSRWLockExclusive(&lock_); }
  void Wait() { SleepConditionVariableSRW(&condition_, &lock_, INFINITE, 0); }
  void WakeAll() { WakeAllConditionVariable(&condition_); }
  void Destroy() {}

 private:
  SRWLOCK lock_ = SRWLOCK_INIT;
  CONDITION_VARIABLE condition_ = CONDITION_VARIABLE_INIT;
};

inline int64_t ProcessId() { return GetCurrentProcessId(); }
inline void GiveUpCore() { SwitchToThread(); }
inline void PauseInSpin() { YieldProcessor(); }

#else

class Thread {
 public:
  template <void (*kMain)(void*)>
  bool Start(void* argument) {
    return pthread_create(&thread_, nullptr, Main<kMain>, argument) == 0;
  }
  void Join() const { pthread_join(thread_, nullptr); }

 private:
  template <void (*kMain)(void*)>
  static void* Main(void* argument) {
    kMain(argument);
    return nullptr;
  }

  pthread_t thread_{};
};

class Monitor {
 public:
  void Lock() { pthread_mutex_lock(&mutex_); }
  void Unlock() { pthread_mutex_unlock(&mutex_); }
  void Wait() { pthread_cond_wait(&condition_, &mutex_); }
  void WakeAll() { pthread_cond_broadcast(&condition_); }
  // No destructor does this, since after a fork it could wait for ever.
  void Destroy() {
    pthread_cond_destroy(&condition_);
    pthread_mutex_destroy(&mutex_);
  }

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition_ = PTHREAD_COND_INITIALIZER;
};

inline int64_t ProcessId() { return getpid(); }
inline void GiveUpCore() { sched_yield(); }
inline void PauseInSpin() {
#if defined(__SSE2__)
  __asm__ volatile("pause");
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_THREADS_H_

// Takes the samples of one contest.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

// A filter and a way of calling it.
template <class Key> struct Contender {
  using Keys = std::span<const Key>;

  std::function<double()> bits;
  std::function<void()> clear;
  std::function<void(Keys)> add;
  std::function<void(Keys, bool *)> look_up; // if ours is empty, only adds are timed
  // If set, it sets the same bits as add by a quicker means. It is never timed.
  std::function<void(Keys)> fill = nullptr;
};

// Keys 0 to n - 1 are added, and the next n are absent.
template <class Key> struct Schedule {
  using Keys = std::span<const Key>;
  using Side = Contender<Key>;
  static constexpr size_t samples = 11;

  size_t n, slice;
  // Gives count keys from number first on, which are valid until its next call.
  std::function<Keys(size_t first, size_t count)> source;
  std::vector<Side> sides = {}; // ours, and then the peer unless we run alone

  void run() const {
    await_turn();
    time_adds();
    if (sides[0].look_up) time_lookups();
    print("bits", measure([&](const Side &side) { return side.bits() / double(n); }));
  }

private:
  size_t slice_count() const { return (n + slice - 1) / slice; }

  // Slice i of the n keys that begin at number first.
  Keys slice_at(size_t first, size_t i) const {
    return source(first + i * slice, std::min(slice, n - i * slice));
  }

  void time_adds() const {
    size_t count = slice_count(), stretches = std::min(count, samples);
    for (size_t taken = 0; taken < samples; taken += stretches) {
      for (const Side &side : sides) side.clear();
      for (size_t stretch = 0; stretch < stretches; ++stretch) {
        size_t first = stretch * count / stretches, end = (stretch + 1) * count / stretches;
        for (size_t i = first; i < end; ++i) {
          Keys keys = slice_at(0, i);
          auto add = [&](const Side &side) { return timed(keys, [&] { side.add(keys); }); };
          if (i == (first + end) / 2)
            print("add", measure(add));
          else
            fill(keys);
        }
      }
    }
  }

  void fill(Keys keys) const {
    std::vector<std::jthread> threads;
    for (const Side &side : sides)
      threads.emplace_back(std::cref(side.fill ? side.fill : side.add), keys);
  }

  void time_lookups() const {
    auto answers = std::make_unique<bool[]>(slice);
    // Prints each side's time, and returns the share of the keys that each found.
    auto look_up = [&](const char *metric, Keys keys) {
      std::vector<double> shares;
      std::span out(answers.get(), keys.size());
      auto times = measure([&](const Side &side) {
        double spent = timed(keys, [&] { side.look_up(keys, out.data()); });
        shares.push_back(double(std::ranges::count(out, true)) / double(out.size()));
        return spent;
      });
      print(metric, times);
      return shares;
    };
    for (size_t sample = 0; sample < samples; ++sample) {
      size_t i = sample * slice_count() / samples;
      if (std::ranges::min(look_up("hit", slice_at(0, i))) < 1)
        throw std::runtime_error("a key was lost");
      print("rate", look_up("miss", slice_at(n, i)));
    }
  }

  // The nanoseconds that work takes for each key.
  static double timed(Keys keys, auto work) {
    auto start = std::chrono::steady_clock::now();
    work();
    std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
    return spent.count() / double(keys.size());
  }

  std::vector<double> measure(auto one) const {
    std::vector<double> values;
    for (const Side &side : sides) values.push_back(one(side));
    return values;
  }

  void print(const char *metric, const std::vector<double> &values) const {
    std::printf("%s", metric);
    for (double value : values) std::printf("\t%g", value);
    std::printf("\n");
    std::fflush(stdout);
    await_turn();
  }

  // Lets a program that runs alone alternate with another. Once the input ends, every turn is ours.
  void await_turn() const {
    if (sides.size() == 1) std::getchar();
  }
};

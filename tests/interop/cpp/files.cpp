// C++'s side of ../run.sh, which gives the commands.
#include <ohbf.hpp>

constexpr int count = 1000;

int main(int argc, char **argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args[0] == "write") {
    const auto layout = args[2] == "blocked" ? ohbf::layout::blocked : ohbf::layout::partitioned;
    const auto hash = args[3] == "xxh3" ? ohbf::hash::xxh3 : ohbf::hash::blake2b;
    const std::string &kind = args[5];
    auto options = ohbf::options().layout(layout).hash(hash).seed(std::stoull(args[4]));
    if (kind == "counting") options = options.kind(ohbf::kind::counting);
    if (kind == "expiring") options = options.ttl(std::chrono::hours(1)).manual_clock();
    if (kind == "growing") options = options.kind(ohbf::kind::growing);
    ohbf::filter f(kind == "growing" ? count : 2 * count, 0.01, options);
    if (kind == "expiring") f.advance(std::chrono::system_clock::from_time_t(1700000000));
    if (kind == "counting") {
      f.add("gone");
      f.remove("gone");
    }
    for (int i = 0; i < count; i++) f.add(i);
    for (int i = 0; i < count; i++) f.add("clé-" + std::to_string(i));
    f.save(args[1]);
  } else {
    const auto f = args[0] == "open" ? ohbf::filter::open(args[1]) : ohbf::filter::load(args[1]);
    for (int i = 0; i < count; i++) {
      if (!f.contains(i) || !f.contains("clé-" + std::to_string(i)))
        throw std::runtime_error("lost key " + std::to_string(i));
    }
    f.save(args[2]);
  }
}

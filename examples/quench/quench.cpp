// Cools a plasma in stages, finds its fastest particle, and saves a checkpoint.
#include <algorithm>
#include <cmath>
#include <iostream>

#include <biotope/biotope.hpp>

int main() try {
  biotope::Simulation plasma(
      "plasma", {.settings = {{"count", "4096"}, {"thermostat", "bussi"}, {"friction", "10"}}});
  for (const char* temperature : {"1", "0.5", "0.25"}) {
    plasma.set("temperature", temperature);
    plasma.advance(100);
    std::cout << "step " << plasma.step() << ": temperature " << plasma.metrics()["temperature"]
              << '\n';
  }

  const std::vector<float> velocity = plasma.table("particles").column("velocity").to_host<float>();
  float fastest = 0;
  for (std::size_t i = 0; i < velocity.size(); i += 3) {
    fastest = std::max(fastest, std::hypot(velocity[i], velocity[i + 1], velocity[i + 2]));
  }
  std::cout << "top speed " << fastest << ", digest " << plasma.digest() << '\n';
  plasma.save("quenched.ckpt");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

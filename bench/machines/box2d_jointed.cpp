#include "bench/machines/box2d_jointed.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace biotope::machines::jointed {
namespace {

void add_disc(b2Body& body, float x, float radius, float friction) {
  b2CircleShape disc;
  disc.m_p.Set(x, 0);
  disc.m_radius = radius;
  b2FixtureDef fixture;
  fixture.shape = &disc;
  fixture.friction = friction;
  fixture.filter.groupIndex = -1;  // Parts pass through each other.
  body.CreateFixture(&fixture);
}

bool bears_weight(const b2Body& body) {
  for (const b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
    if (edge->contact->IsTouching() && edge->contact->GetManifold()->points[0].normalImpulse > 0)
      return true;
  }
  return false;
}

}  // namespace

Box2dRace::Box2dRace(const Genomes& genomes, Index row, const Settings& settings,
                     const Course& course)
    : physics_(settings.physics),
      course_(course),
      world_(std::make_unique<b2World>(b2Vec2(0, -physics_.gravity))) {
  world_->SetContinuousPhysics(false);
  build_ground();
  TableData table = blank<Trials>("trials", 1);
  const auto pose = view_of<Trials>(table);
  pose.genomes.copy(0, genomes, row);
  pose.start(0);
  for (int weight = 0; weight < kWeights; ++weight)
    weights_.push_back(genomes.weights[weight][row]);
  for (int part = 0; part < kParts; ++part) {
    if (!genomes.has(part, row)) continue;
    const float radius = genomes.radius[part][row];
    const float half = genomes.half_length[part][row];
    b2BodyDef moving;
    moving.type = b2_dynamicBody;
    moving.allowSleep = false;
    moving.position.Set(*pose.position.x[part], *pose.position.y[part]);
    moving.angle = std::atan2(*pose.heading.y[part], *pose.heading.x[part]);
    b2Body& body = *(parts_[part] = world_->CreateBody(&moving));
    add_disc(body, half, radius, physics_.friction);
    if (part == 0) add_disc(body, -half, radius, physics_.friction);
    const b2MassData mass{part_mass(radius, half), {0, 0}, part_inertia(radius, half)};
    body.SetMassData(&mass);
    is_segment_[part] = half > 0;
    if (part == 0) continue;
    b2RevoluteJointDef hinge;
    hinge.Initialize(parts_[parent_of(part)], &body, body.GetWorldPoint({-half, 0}));
    hinge.enableMotor = true;
    hinge.maxMotorTorque = physics_.torque;
    hinges_[part] = static_cast<b2RevoluteJoint*>(world_->CreateJoint(&hinge));
  }
}

/// Box2D wraps polygons in a skin, so blocks are built smaller by as much. Flush ones are one
/// block.
void Box2dRace::build_ground() {
  constexpr int kBlocks = 60;
  constexpr float kDepth = 5;
  const b2BodyDef still;
  b2Body& ground = *world_->CreateBody(&still);
  float left = -kBlocks * Course::kLength;
  for (int number = 1; number <= kBlocks; ++number) {
    const auto next = static_cast<float>(number);
    const float top = course_.top(next - 1);
    if (number < kBlocks && course_.gap(next) == 0 && course_.top(next) == top) continue;
    const float right = next * Course::kLength;
    b2PolygonShape block;
    block.SetAsBox((right - left) / 2 - b2_polygonRadius, kDepth,
                   {(left + right) / 2, top - kDepth - b2_polygonRadius}, 0);
    b2FixtureDef fixture;
    fixture.shape = &block;
    fixture.friction = physics_.friction;
    ground.CreateFixture(&fixture);
    left = right + course_.gap(next);
  }
}

std::vector<float> Box2dRace::senses() const {
  const float blocks = torso().x / Course::kLength;
  const float next = std::floor(blocks) + 1;
  const float gain = 2 * (1 - (next - blocks));
  std::vector<float> senses{std::sin(parts_[0]->GetAngle()), std::cos(parts_[0]->GetAngle()),
                            gain * (course_.top(next) - course_.top(next - 1)),
                            gain * course_.gap(next)};
  for (const b2Body* part : parts_)
    senses.push_back(part != nullptr && bears_weight(*part) ? 1 : 0);
  for (int part = 1; part < kParts; ++part)
    senses.push_back(is_segment_[part] ? std::sin(hinges_[part]->GetJointAngle()) : 0);
  return senses;
}

void Box2dRace::decide() {
  auto weight = weights_.begin();
  const auto neuron = [&](const std::vector<float>& inputs) {
    const float bias = *weight++;
    const float sum = std::inner_product(inputs.begin(), inputs.end(), weight, bias);
    weight += std::ssize(inputs);
    return std::clamp(sum, -1.0F, 1.0F);
  };
  std::vector<float> inputs = senses();
  inputs.insert(inputs.end(), hidden_.begin(), hidden_.end());
  for (float& value : hidden_) value = neuron(inputs);
  const float fastest = physics_.top_speed;
  for (int part = 1; part < kParts; ++part) {
    const float command = neuron(hidden_);
    if (hinges_[part] == nullptr) continue;
    const float off = 2 * b2_pi * kSwing * command - hinges_[part]->GetJointAngle();
    hinges_[part]->SetMotorSpeed(is_segment_[part]
                                     ? std::clamp(kServoGain * std::sin(off), -fastest, fastest)
                                     : -fastest * command);
  }
}

void Box2dRace::advance(uint32_t steps, int velocity_iterations, int position_iterations) {
  for (uint32_t taken = 0; taken < steps && torso().y >= -kPitDepth; ++taken) {
    decide();
    for (uint32_t i = 0; i < physics_.substeps; ++i) {
      world_->Step(physics_.dt / static_cast<float>(physics_.substeps), velocity_iterations,
                   position_iterations);
    }
    distance_ = std::max(distance_, torso().x);
  }
}

}  // namespace biotope::machines::jointed

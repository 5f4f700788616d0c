#include "bench/machines/box2d_trial.hpp"

#include <algorithm>
#include <cmath>

#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

/// Box2D wraps polygons and chains in a skin, so they are built smaller by as much. Otherwise a
/// chassis that clears the ground by a few millimetres would lie on it.
constexpr float kSkin = b2_polygonRadius;

b2Vec2 place_of(int node) { return {node_place(node).x, node_place(node).y}; }

/// Of the middle of the chassis.
float starting_height(Design design, const Course& course) {
  TableData table = blank_trials(1);
  const Trials trials = trials_in(table);
  trials.genomes.copy(0, design.view(), 0);
  trials.start(0, course);
  return *trials.position[1] - mass_of<float>(trials.genomes, 0).centre.y;
}

void add_shape(b2Body& body, const b2Shape& shape, float density, float friction) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.density = density;
  fixture.friction = friction;
  fixture.filter.groupIndex = -1;  // Parts pass through each other.
  if (body.GetType() == b2_staticBody) fixture.filter.groupIndex = 0;
  body.CreateFixture(&fixture);
}

}  // namespace

Box2dTrial::Box2dTrial(const Design& design, const Settings& settings, const Course& course)
    : design_(design),
      physics_(settings.physics),
      blind_(settings.blind),
      course_(course),
      world_(std::make_unique<b2World>(b2Vec2(0, -physics_.gravity))) {
  world_->SetContinuousPhysics(false);  // Nothing is fast enough to need it, and it takes time.
  build_ground();
  build_machine();
}

void Box2dTrial::build_ground() {
  constexpr float kDepth = 10;
  const b2BodyDef still;
  b2Body& ground = *world_->CreateBody(&still);
  if (course_.flat()) {
    b2PolygonShape block;
    block.SetAsBox(course_.edge - kSkin, kDepth / 2, {0, -kDepth / 2 - kSkin}, 0);
    return add_shape(ground, block, 0, physics_.friction);
  }
  std::vector<b2Vec2> outline{{-course_.edge, -kDepth}, {course_.edge, -kDepth}};
  const int pieces = static_cast<int>(20 * course_.edge);
  for (int i = pieces; i >= 0; --i) {
    const float x = course_.edge * (2 * static_cast<float>(i) / static_cast<float>(pieces) - 1);
    outline.emplace_back(x, course_.height(x) - kSkin);
  }
  b2ChainShape chain;
  chain.CreateLoop(outline.data(), static_cast<int>(outline.size()));
  add_shape(ground, chain, 0, physics_.friction);
}

void Box2dTrial::build_machine() {
  b2BodyDef moving;
  moving.type = b2_dynamicBody;
  moving.allowSleep = false;
  moving.position.Set(0, starting_height(design_, course_));
  chassis_ = world_->CreateBody(&moving);
  b2PolygonShape box;
  box.SetAsBox(kHalfLength, kHalfHeight);
  b2MassData mass;
  box.ComputeMass(&mass, kChassisMass / (4 * kHalfLength * kHalfHeight));
  box.SetAsBox(kHalfLength - kSkin, kHalfHeight - kSkin);
  add_shape(*chassis_, box, 0, physics_.friction);

  b2Vec2 moment(0, 0);
  for (int node = 0; node < kNodes; ++node) {
    if (design_.cone[node] == 0) continue;
    mass.mass += kSensorMass;
    moment += kSensorMass * place_of(node);
    mass.I += kSensorMass * place_of(node).LengthSquared();
  }
  mass.center = 1 / mass.mass * moment;
  chassis_->SetMassData(&mass);

  for (int node = 0; node < kNodes; ++node) {
    if (design_.radius[node] == 0) continue;
    moving.position = chassis_->GetWorldPoint(place_of(node));
    b2Body* wheel = world_->CreateBody(&moving);
    b2CircleShape disc;
    disc.m_radius = design_.radius[node];
    add_shape(*wheel, disc, kWheelDensity, physics_.friction);
    b2RevoluteJointDef axle;
    axle.Initialize(chassis_, wheel, moving.position);
    axle.enableMotor = true;
    axle.maxMotorTorque = physics_.torque;
    motors_.push_back({node, static_cast<b2RevoluteJoint*>(world_->CreateJoint(&axle))});
  }
}

void Box2dTrial::decide() {
  constexpr float kDegrees = 180 / b2_pi;
  const Pair<float> food = course_.food[meals_ % 2];
  bool sees[kNodes] = {};
  for (int node = 0; node < kNodes && !blind_; ++node) {
    if (design_.cone[node] == 0) continue;
    const b2Vec2 sight = chassis_->GetLocalPoint({food.x, food.y}) - place_of(node);
    const float off = std::atan2(sight.y, sight.x) * kDegrees - design_.direction[node];
    sees[node] = std::abs(std::remainder(off, 360.0F)) < design_.cone[node];
  }
  for (const Motor& motor : motors_) {
    float sum = design_.bias[motor.node];
    for (int node = 0; node < kNodes; ++node) {
      if (sees[node]) sum += design_.weights[motor.node * kNodes + node];
    }
    motor.joint->SetMotorSpeed(-physics_.top_speed * std::clamp(sum, -1.0F, 1.0F));
  }
}

void Box2dTrial::advance(uint32_t steps, Iterations iterations) {
  for (uint32_t taken = 0; taken < steps && !fallen_; ++taken) {
    decide();
    for (uint32_t i = 0; i < physics_.substeps; ++i) {
      world_->Step(physics_.dt / static_cast<float>(physics_.substeps), iterations.velocity,
                   iterations.position);
    }
    const Vec2 centre = centre_of_mass();
    const Pair<float> food = course_.food[meals_ % 2];
    if (std::hypot(food.x - centre.x, food.y - centre.y) < kReach) ++meals_;
    fallen_ = centre.y < course_.lowest() - kFallDepth;
  }
}

Vec2 Box2dTrial::centre_of_mass() const {
  float mass = 0;
  b2Vec2 moment(0, 0);
  for (const b2Body* body = world_->GetBodyList(); body != nullptr; body = body->GetNext()) {
    mass += body->GetMass();
    moment += body->GetMass() * body->GetWorldCenter();
  }
  return {moment.x / mass, moment.y / mass};
}

}  // namespace biotope::machines

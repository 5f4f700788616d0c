#version 450 core
// A shadow needs only the depth.

void main() {}

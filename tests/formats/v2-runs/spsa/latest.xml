<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>spsa</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
    <Scale>39.4</Scale>
  </Parameters>
  <Provenance Method="spsa" Seed="1" Games="32" Init="hand-tuned"/>
  <Weights>
    <Weight Index="0" Name="pieces">9.383167006513341</Weight>
    <Weight Index="1" Name="open_axes">-0.6009343351438605</Weight>
    <Weight Index="2" Name="enemy_danger">-10.060844153245306</Weight>
    <Weight Index="3" Name="shrink_danger">-3.92506083707094</Weight>
  </Weights>
</EvaluationWeights>

<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
  </Parameters>
  <Provenance Method="hand-tuned" Year="2018"/>
  <Weights>
    <Weight Index="0" Name="pieces">9.0</Weight>
    <Weight Index="1" Name="open_axes">-1.0</Weight>
    <Weight Index="2" Name="enemy_danger">-3.0</Weight>
    <Weight Index="3" Name="shrink_danger">-4.0</Weight>
  </Weights>
</EvaluationWeights>

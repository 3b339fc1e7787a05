<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
    <Scale>39.4</Scale>
  </Parameters>
  <Provenance Method="hand-tuned" Year="2018"/>
  <Weights>
    <Weight Index="0" Name="pieces">7.526130102802647</Weight>
    <Weight Index="1" Name="open_axes">0.5971612274577984</Weight>
    <Weight Index="2" Name="enemy_danger">-6.40388681674869</Weight>
    <Weight Index="3" Name="shrink_danger">-6.776932591122543</Weight>
  </Weights>
</EvaluationWeights>

<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>treestrap</Name>
    <NumWeights>4</NumWeights>
    <Game>wyb</Game>
    <Features>defence</Features>
    <Scale>39.4</Scale>
  </Parameters>
  <Provenance Method="treestrap" Seed="1" Games="32" Init="hand-tuned"/>
  <Weights>
    <Weight Index="0" Name="pieces">8.785610789686405</Weight>
    <Weight Index="1" Name="open_axes">-0.7758723721317374</Weight>
    <Weight Index="2" Name="enemy_danger">-4.766749074389137</Weight>
    <Weight Index="3" Name="shrink_danger">-4.324649280189753</Weight>
  </Weights>
</EvaluationWeights>

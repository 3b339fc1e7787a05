<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>classic</Name>
    <NumWeights>4</NumWeights>
    <Game size="5">fencemaster</Game>
    <Features>classic</Features>
  </Parameters>
  <Provenance Method="hand-tuned" Year="2014"/>
  <Weights>
    <Weight Index="0" Name="edges">1.0</Weight>
    <Weight Index="1" Name="largest_chain">1.0</Weight>
    <Weight Index="2" Name="criticals">1.0</Weight>
    <Weight Index="3" Name="winners">1.0</Weight>
  </Weights>
</EvaluationWeights>

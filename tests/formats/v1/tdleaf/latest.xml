<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>tdleaf</Name>
    <NumWeights>11</NumWeights>
    <Game>wyb</Game>
    <Features>classic</Features>
    <Scale>2980.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="1" Games="32"/>
  <Weights>
    <Weight Index="0" Name="piece_lead">389.2583653485114</Weight>
    <Weight Index="1" Name="closeness_to_centre">-4429.799399236848</Weight>
    <Weight Index="2" Name="exposure">-211.92808296013405</Weight>
    <Weight Index="3" Name="own_boxed_in">5.562626627454918</Weight>
    <Weight Index="4" Name="enemy_boxed_in">-44.894738699391254</Weight>
    <Weight Index="5" Name="centre">3.9130797984255428</Weight>
    <Weight Index="6" Name="blocks">-8.312092675485246</Weight>
    <Weight Index="7" Name="at_risk_of_shrink">-75.28929515637667</Weight>
    <Weight Index="8" Name="beside_home_corners">382.3775951888347</Weight>
    <Weight Index="9" Name="pincers">-126.91399026435721</Weight>
    <Weight Index="10" Name="own_pieces">4.222630316484587</Weight>
  </Weights>
</EvaluationWeights>
